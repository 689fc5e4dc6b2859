# Debian's MinGW-w64, in the form that has std::thread.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_EXE_LINKER_FLAGS_INIT -s)
include(${CMAKE_CURRENT_LIST_DIR}/own_libraries.cmake)

set(MIDGE_RUNTIME_NOTICES "MinGW-w64=/usr/share/doc/mingw-w64-common/copyright")
