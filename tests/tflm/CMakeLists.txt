add_executable(tflm_tests frontend_test.cpp helpers_test.cpp interpreter_test.cpp schema_test.cpp
  user_kernel_test.cpp)
target_link_libraries(tflm_tests PRIVATE midge_tflm GTest::gmock_main)
target_compile_definitions(tflm_tests PRIVATE MIDGE_TEST_MODELS="${PROJECT_SOURCE_DIR}/tests/models")
target_compile_features(tflm_tests PRIVATE cxx_std_17)
# Optimising GoogleTest's macros would take longer than all that the tests do.
target_compile_options(tflm_tests PRIVATE -O0)
midge_enable_warnings(tflm_tests)
gtest_discover_tests(tflm_tests TEST_PREFIX tflm. DISCOVERY_MODE PRE_TEST)

# Programs written as firmware is, which the Python tests run.
foreach(program camera_board least_arena list_model old_port old_port_with_header sketch)
  string(REPLACE _with_header "" source ${program}.cpp)
  add_executable(tflm_${program} ${source})
  target_link_libraries(tflm_${program} PRIVATE midge_tflm)
  target_compile_options(tflm_${program} PRIVATE -fno-rtti -fno-exceptions -fno-sanitize=vptr)
  set_target_properties(tflm_${program} PROPERTIES
    CXX_STANDARD 11 CXX_EXTENSIONS OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  midge_enable_warnings(tflm_${program})
endforeach()
target_compile_definitions(tflm_old_port_with_header PRIVATE WITH_HEADER)
target_compile_options(tflm_old_port PRIVATE -fno-elide-constructors)
target_compile_definitions(tflm_camera_board PRIVATE
  TF_LITE_STATIC_MEMORY TF_LITE_STRIP_ERROR_STRINGS)
