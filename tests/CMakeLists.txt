find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(midge_tests ${unit_sources})
target_link_libraries(midge_tests PRIVATE midge_host GTest::gmock_main)
target_include_directories(midge_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(midge_tests PRIVATE MIDGE_TEST_MODELS="${CMAKE_CURRENT_SOURCE_DIR}/models")
target_compile_features(midge_tests PRIVATE cxx_std_17)
# Parsing GoogleTest would otherwise be most of the cost of each file.
target_precompile_headers(midge_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
midge_enable_warnings(midge_tests)
gtest_discover_tests(midge_tests DISCOVERY_MODE PRE_TEST)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
