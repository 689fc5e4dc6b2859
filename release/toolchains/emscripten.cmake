# EMSCRIPTEN_FOLDER holds emcc.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES EMSCRIPTEN_FOLDER)
include(${EMSCRIPTEN_FOLDER}/cmake/Modules/Platform/Emscripten.cmake)
# The command reports errors by exceptions. C needs the flag too, since libjpeg's longjmp() uses them.
set(CMAKE_C_FLAGS_INIT -fwasm-exceptions)
set(CMAKE_CXX_FLAGS_INIT -fwasm-exceptions)

set(MIDGE_RUNTIME_NOTICES
  "Emscripten=${EMSCRIPTEN_FOLDER}/LICENSE"
  "libc++=${EMSCRIPTEN_FOLDER}/system/lib/libcxx/LICENSE.TXT"
  "musl=${EMSCRIPTEN_FOLDER}/system/lib/libc/musl/COPYRIGHT")
