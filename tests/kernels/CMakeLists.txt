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
  add_test(NAME kernels.${family}.host COMMAND kernel_${tester})

  foreach(board cortex-m0plus cortex-m4 cortex-m55 rv32imc aarch64)
    add_test(NAME kernels.${family}.${board}
      COMMAND board_runner ${board} -I ${CMAKE_CURRENT_SOURCE_DIR} -ffp-contract=off ${source})
    set_tests_properties(kernels.${family}.${board} PROPERTIES LABELS emulated)
  endforeach()
endforeach()

# The Arm kernels again, in a build that reserves r9 and traps on unaligned access.
foreach(run conv:cortex-m4 mat_vec:cortex-m4 binary:cortex-m4 pool:cortex-m4 conv:cortex-m55)
  string(REPLACE ":" ";" parts ${run})
  list(GET parts 0 family)
  list(GET parts 1 board)
  add_test(NAME kernels.${family}.${board}.restricted
    COMMAND board_runner ${board} -I ${CMAKE_CURRENT_SOURCE_DIR} -ffp-contract=off -ffixed-r9
      -mno-unaligned-access ${CMAKE_CURRENT_SOURCE_DIR}/${family}_test.cpp)
  set_tests_properties(kernels.${family}.${board}.restricted PROPERTIES LABELS emulated)
endforeach()
