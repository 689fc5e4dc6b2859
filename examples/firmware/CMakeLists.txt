cmake_minimum_required(VERSION 3.21)
project(firmware LANGUAGES C CXX)

set(MIDGE_CHECKOUT "" CACHE PATH "Build midge from this checkout instead of finding it installed")
set(MIDGE_GIT "" CACHE STRING "Or from a clone of the repository at this URL")
if(MIDGE_CHECKOUT)
  add_subdirectory(${MIDGE_CHECKOUT} midge EXCLUDE_FROM_ALL)
elseif(MIDGE_GIT)
  include(FetchContent)
  FetchContent_Declare(midge GIT_REPOSITORY ${MIDGE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(midge)
else()
  find_package(midge REQUIRED)
endif()

# Firmware has no files, so each model becomes an array.
function(add_model folder name)
  set(model ${CMAKE_CURRENT_SOURCE_DIR}/../${folder}/model.tflite)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model})
  file(READ ${model} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  file(CONFIGURE OUTPUT ${folder}_model.cpp CONTENT [[
#include "models.h"
alignas(16) static const uint8_t kBytes[] = {@bytes@};
const midge::Span<const uint8_t> @name@ = kBytes;
]] @ONLY)
  add_library(${folder}_model OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${folder}_model.cpp)
  target_include_directories(${folder}_model PRIVATE .)
  target_link_libraries(${folder}_model PRIVATE midge::runtime)
endfunction()

function(add_firmware source)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL cortex-m4)
    target_sources(${name} PRIVATE qemu/startup.c)
  endif()
endfunction()

add_model(digits kDigitsModel)
add_model(keywords kKeywordsModel)
add_firmware(native.cpp digits_model midge::runtime)
add_firmware(tflm.cpp digits_model midge::tflm)
target_compile_definitions(tflm PRIVATE TF_LITE_STATIC_MEMORY)  # As in TFLM: no operator delete.
add_firmware(keywords.cpp keywords_model midge::tflm)

find_program(MIDGE_COMMAND midge)
if(MIDGE_COMMAND)
  set(target generic)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL cortex-m4)
    set(target cortex-m4)
  endif()
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set(compile ${MIDGE_COMMAND} compile ${CMAKE_CURRENT_SOURCE_DIR}/../digits/model.tflite
    --target ${target} -o ${generated})
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${compile} --name digits)
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${compile} --name reader --stream-input --pixels rgb565)
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${MIDGE_COMMAND} compile ${CMAKE_CURRENT_SOURCE_DIR}/../keywords/model.tflite
      --target ${target} -o ${generated} --name kws --frontend micro_speech)
  add_subdirectory(${generated} digits)
  add_firmware(compiled.c digits)
  add_firmware(camera.c reader)
  add_firmware(listen.c kws)
else()
  message(STATUS
    "The C programs are left out: put the midge command on the PATH, or set MIDGE_COMMAND")
endif()
