find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(midge_tests ${unit_sources})
target_link_libraries(midge_tests PRIVATE midge_reports midge_runner GTest::gmock_main)
target_include_directories(midge_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(midge_tests PRIVATE MIDGE_TEST_MODELS="${CMAKE_CURRENT_SOURCE_DIR}/models")
target_compile_features(midge_tests PRIVATE cxx_std_17)
# Parsing GoogleTest would otherwise be most of the cost of each file.
target_precompile_headers(midge_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
midge_enable_warnings(midge_tests)
gtest_discover_tests(midge_tests DISCOVERY_MODE PRE_TEST)

add_executable(custom_operator ${PROJECT_SOURCE_DIR}/examples/custom_operator/main.cpp)
target_link_libraries(custom_operator PRIVATE midge::runtime)
target_compile_features(custom_operator PRIVATE cxx_std_17)
set_target_properties(custom_operator PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
midge_enable_warnings(custom_operator)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# Their figures would mean nothing under the sanitizers.
if(NOT MIDGE_SANITIZED)
  add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/growth growth)
  add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/litert litert_cost)
endif()
