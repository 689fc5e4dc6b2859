# Zig's Clang, which brings the C and C++ libraries of Linux and macOS. The C++ one is linked in, and
# the version in ZIG_TARGET is the oldest glibc or macOS on which the program runs.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
set(CMAKE_C_COMPILER ${ZIG} cc -target ${ZIG_TARGET})
set(CMAKE_CXX_COMPILER ${ZIG} c++ -target ${ZIG_TARGET})
set(CMAKE_C_FLAGS_INIT -g0)
set(CMAKE_CXX_FLAGS_INIT -g0)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Zig turns off 512-bit registers even for a function that asks for AVX-512. Other code uses none.
  string(APPEND CMAKE_CXX_FLAGS_INIT " -mcpu=baseline+evex512")
endif()
set(CMAKE_EXE_LINKER_FLAGS_INIT -s)
set(CMAKE_AR llvm-ar-22 CACHE STRING "")
set(CMAKE_RANLIB llvm-ranlib-22 CACHE STRING "")
set(CMAKE_STRIP llvm-strip-22 CACHE STRING "")
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF) # Zig's linkers write no list of what they read.

if(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool-22 CACHE STRING "")
  # macOS would otherwise look up each template's instances in every library of the process.
  string(APPEND CMAKE_C_FLAGS_INIT " -fvisibility=hidden")
  string(APPEND CMAKE_CXX_FLAGS_INIT " -fvisibility=hidden")
  set(CMAKE_USER_MAKE_RULES_OVERRIDE_CXX ${CMAKE_CURRENT_LIST_DIR}/zig_macos_rules.cmake)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/own_libraries.cmake)

cmake_path(GET ZIG PARENT_PATH zig_folder)
set(MIDGE_RUNTIME_NOTICES "Zig=${zig_folder}/LICENSE" "libc++=${zig_folder}/lib/libcxx/LICENSE.TXT")
