add_executable(model_audit main.cpp arena_sizes.cpp damage.cpp execute.cpp plans.cpp)
target_link_libraries(model_audit PRIVATE midge_host)
set_target_properties(model_audit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
midge_enable_warnings(model_audit)
