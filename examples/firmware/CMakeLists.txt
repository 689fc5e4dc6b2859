cmake_minimum_required(VERSION 3.21)
project(digits_firmware LANGUAGES CXX)

set(MIDGE_CHECKOUT "" CACHE PATH "Build midge from this checkout instead of finding it installed")
if(MIDGE_CHECKOUT)
  add_subdirectory(${MIDGE_CHECKOUT} midge EXCLUDE_FROM_ALL)
else()
  find_package(midge REQUIRED)
endif()

# Firmware has no files, so the model becomes an array.
set(model ${CMAKE_CURRENT_SOURCE_DIR}/../digits/model.tflite)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model})
file(READ ${model} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(CONFIGURE OUTPUT digits_model.cpp CONTENT [[
#include "digits_model.h"
alignas(16) static const uint8_t kBytes[] = {@bytes@};
const midge::Span<const uint8_t> kDigitsModel = kBytes;
]] @ONLY)

add_executable(digits main.cpp ${CMAKE_CURRENT_BINARY_DIR}/digits_model.cpp)
target_include_directories(digits PRIVATE .)
target_link_libraries(digits PRIVATE midge::runtime)
