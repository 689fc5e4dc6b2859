add_executable(growth main.cpp graphs.cpp heap.cpp)
target_link_libraries(growth PRIVATE midge_reports model_record)
set_target_properties(growth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
midge_enable_warnings(growth)
