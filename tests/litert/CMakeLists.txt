# test_programs.py runs all of these, since it makes their models.
file(GLOB litert_test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(litert_tests ${litert_test_sources})
target_link_libraries(litert_tests PRIVATE midge::litert GTest::gmock_main ${CMAKE_DL_LIBS})
target_compile_definitions(litert_tests PRIVATE
  MIDGE_TEST_MODELS="${PROJECT_SOURCE_DIR}/tests/models"
  MIDGE_TEST_PLUGIN="$<TARGET_FILE:test_plugin>")
target_compile_features(litert_tests PRIVATE cxx_std_17)
# Parsing and optimising GoogleTest would take longer than all that the tests do.
target_compile_options(litert_tests PRIVATE -O0)
target_precompile_headers(litert_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
add_dependencies(litert_tests test_plugin)

add_executable(litert_coral_program programs/coral_program.cpp)
target_link_libraries(litert_coral_program PRIVATE midge::litert)
set_target_properties(litert_coral_program PROPERTIES CXX_STANDARD 11)

add_executable(litert_c_program programs/c_program.c)
target_link_libraries(litert_c_program PRIVATE midge::tensorflowlite_c)
if(MIDGE_SANITIZED)
  # The flags that bring in the sanitizers' runtime are those of C++.
  set_target_properties(litert_c_program PROPERTIES LINKER_LANGUAGE CXX)
endif()

foreach(program litert_tests litert_coral_program litert_c_program)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  midge_enable_warnings(${program})
endforeach()
