add_executable(board_runner main.cpp)
target_link_libraries(board_runner PRIVATE midge_runner)
target_compile_definitions(board_runner PRIVATE
  C_LIBRARY_SUPPORT="${CMAKE_CURRENT_SOURCE_DIR}/firmware/c_library.cpp")
set_target_properties(board_runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
midge_enable_warnings(board_runner)
