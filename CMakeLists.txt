# ESP-IDF takes this folder as a component, and has a project of its own.
if(ESP_PLATFORM AND COMPONENT_DIR STREQUAL CMAKE_CURRENT_LIST_DIR)
  include(${CMAKE_CURRENT_LIST_DIR}/cmake/esp_idf.cmake)
  return()
endif()

cmake_minimum_required(VERSION 3.21)
project(midge VERSION 0.1.0 LANGUAGES C CXX)

include(CMakeDependentOption)
include(GNUInstallDirs)
include(cmake/warnings.cmake)

cmake_dependent_option(MIDGE_TOOLS "Build the midge command" ON
  "PROJECT_IS_TOP_LEVEL;NOT CMAKE_CROSSCOMPILING" OFF)
cmake_dependent_option(MIDGE_PYTHON "Build the Python module" OFF MIDGE_TOOLS OFF)
option(MIDGE_TESTS "Build the tests" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

add_subdirectory(device)
add_subdirectory(device/tflm)
if(MIDGE_TOOLS OR CMAKE_SYSTEM_NAME MATCHES "^(Linux|Darwin|Windows|Android|FreeBSD)$")
  add_subdirectory(host/load)
  add_subdirectory(host/session)
  add_subdirectory(host/litert)
endif()
if(MIDGE_TOOLS)
  add_subdirectory(host)
endif()
if(MIDGE_PYTHON)
  add_subdirectory(python)
endif()
if(MIDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
