# Each *_test.cpp is a whole program that needs no C++ library, so it runs on every target.
file(GLOB testers CONFIGURE_DEPENDS *_test.cpp)
foreach(source IN LISTS testers)
  get_filename_component(tester ${source} NAME_WE)
  string(REGEX REPLACE "_test$" "" family ${tester})

  add_executable(kernel_${tester} ${source})
  target_include_directories(kernel_${tester} PRIVATE . ${PROJECT_SOURCE_DIR}/device)
  target_compile_features(kernel_${tester} PRIVATE cxx_std_17)
  target_compile_options(kernel_${tester} PRIVATE -ffp-contract=off)
  midge_enable_warnings(kernel_${tester})
  if(MIDGE_SANITIZED AND family STREQUAL conv)
    # Unoptimised, all its cases would take longer than the other tests together.
    add_test(NAME kernels.${family}.host COMMAND kernel_${tester} / 200)
  else()
    add_test(NAME kernels.${family}.host COMMAND kernel_${tester})
  endif()
endforeach()

# CTest asks board_runner for the targets, so a new one is swept without being named here.
set(emulated_sweeps ${CMAKE_CURRENT_BINARY_DIR}/emulated_sweeps.cmake)
file(GENERATE OUTPUT ${emulated_sweeps} CONTENT "
set(runner [[$<TARGET_FILE:board_runner>]])
set(folder [[${CMAKE_CURRENT_SOURCE_DIR}]])
set(testers [[${testers}]])
include([[${CMAKE_CURRENT_SOURCE_DIR}/emulated_sweeps.cmake]])
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${emulated_sweeps})
