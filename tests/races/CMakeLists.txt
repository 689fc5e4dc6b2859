# TSan cannot be combined with the sanitize preset's ASan.
if(MIDGE_SANITIZED)
  return()
endif()

# Only what the test's model uses is compiled again. It takes the place of the libraries' copies.
set(runtime ${PROJECT_SOURCE_DIR}/device/midge)
set(session ${PROJECT_SOURCE_DIR}/host/session)
file(GLOB instrumented CONFIGURE_DEPENDS
  ${runtime}/loader/*.cpp ${runtime}/model/*.cpp ${runtime}/plan/*.cpp ${runtime}/ops/conv/conv.cpp
  ${runtime}/ops/conv/conv_*.cpp ${runtime}/interpreter.cpp ${session}/session.cpp ${session}/thread*.cpp)
add_executable(race_check race_check.cpp ${instrumented})
target_include_directories(race_check PRIVATE ${PROJECT_SOURCE_DIR}/host)
target_compile_options(race_check PRIVATE -O0 -g1 -fsanitize=thread -ffp-contract=off)
target_link_options(race_check PRIVATE -fsanitize=thread)
target_link_libraries(race_check PRIVATE midge_session)
set_target_properties(race_check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
midge_enable_warnings(race_check)
