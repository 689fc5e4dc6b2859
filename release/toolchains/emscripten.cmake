# EMSCRIPTEN_FOLDER holds emcc.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES EMSCRIPTEN_FOLDER)
include(${EMSCRIPTEN_FOLDER}/cmake/Modules/Platform/Emscripten.cmake)
# The command reports errors by exceptions. libjpeg's longjmp() has to use the same mechanism.
set(CMAKE_C_FLAGS_INIT "-fwasm-exceptions -sSUPPORT_LONGJMP=wasm")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})

set(MIDGE_RUNTIME_NOTICES
  "Emscripten=${EMSCRIPTEN_FOLDER}/LICENSE"
  "libc++=${EMSCRIPTEN_FOLDER}/system/lib/libcxx/LICENSE.TXT"
  "musl=${EMSCRIPTEN_FOLDER}/system/lib/libc/musl/COPYRIGHT")
