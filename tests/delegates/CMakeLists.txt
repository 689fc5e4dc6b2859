set(plugin_headers ${PROJECT_SOURCE_DIR}/host ${PROJECT_SOURCE_DIR}/device
  ${PROJECT_SOURCE_DIR}/host/litert_abi/include)

file(GLOB plugin_sources CONFIGURE_DEPENDS plugin/*.cpp)
add_library(test_plugin MODULE ${plugin_sources})
target_include_directories(test_plugin PRIVATE ${plugin_headers})
target_link_libraries(test_plugin PRIVATE ${CMAKE_DL_LIBS})
target_compile_features(test_plugin PRIVATE cxx_std_17)
# Python loads it too, without a sanitiser's runtime. Its speed matters less than its build's.
target_compile_options(test_plugin PRIVATE -fno-sanitize=all -O0)
target_link_options(test_plugin PRIVATE -fno-sanitize=all)
if(MIDGE_SANITIZED)
  target_compile_options(test_plugin PRIVATE -fno-sanitize-coverage=inline-8bit-counters,pc-table)
endif()
set_target_properties(test_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
midge_enable_warnings(test_plugin)

add_dependencies(midge_tests test_plugin)
set_source_files_properties(../unit/session_test.cpp TARGET_DIRECTORY midge_tests
  PROPERTIES COMPILE_DEFINITIONS MIDGE_TEST_PLUGIN="$<TARGET_FILE:test_plugin>")

# test_calling_conventions.py also builds it for Arm.
add_executable(replace_call_check replace_call_check.cpp)
target_include_directories(replace_call_check PRIVATE ${plugin_headers})
target_compile_features(replace_call_check PRIVATE cxx_std_17)
# Calling through another function type is what it checks.
target_compile_options(replace_call_check PRIVATE -fno-sanitize=all)
midge_enable_warnings(replace_call_check)
add_test(NAME replace_call_check COMMAND replace_call_check)
