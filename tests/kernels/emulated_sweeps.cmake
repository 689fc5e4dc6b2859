# Read by CTest: adds a test for each of `testers` on each emulated target.

function(add_sweep name target family)
  set(flags ${ARGN})
  if(NOT "$ENV{MIDGE_FULL_SWEEPS}")
    # These try the plain C++ variants on 32 bits, where unaligned access traps, and vectorised.
    if(NOT name MATCHES "^(generic|cortex-m0plus)$|clang")
      list(APPEND flags -DMIDGE_TEST_SCALAR=0)
    endif()
    # Their vector instructions are slow to emulate.
    if(target MATCHES "^(esp32s3|aarch64)$")
      list(APPEND flags -DMIDGE_TEST_PERCENT=34)
    endif()
  endif()
  add_test(kernels.${family}.${name}
    ${runner} ${target} -I ${folder} -ffp-contract=off ${flags} ${folder}/${family}_test.cpp)
  set_tests_properties(kernels.${family}.${name} PROPERTIES LABELS emulated)
endfunction()

execute_process(COMMAND ${runner} --list OUTPUT_VARIABLE targets COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" targets "${targets}")
foreach(source IN LISTS testers)
  string(REGEX REPLACE ".*/(.*)_test.cpp$" "\\1" family ${source})
  foreach(target IN LISTS targets)
    add_sweep(${target} ${target} ${family})
  endforeach()
endforeach()

# The Arm kernels again, in a build that reserves r9 and traps on unaligned access.
set(restrictions -ffixed-r9 -mno-unaligned-access)
foreach(family conv hybrid mat_vec binary pool recurrent signal)
  add_sweep(cortex-m4.restricted cortex-m4 ${family} ${restrictions})
endforeach()
foreach(family conv hybrid)
  add_sweep(cortex-m55.restricted cortex-m55 ${family} ${restrictions})
endforeach()

# The ESP32's kernels again, with the barriers that its first revisions need for PSRAM.
add_sweep(esp32.barriers esp32 conv -DCONFIG_SPIRAM_CACHE_WORKAROUND=1 "-DMIDGE_TEST_ONLY=\"xtensa::\"")

# The Arm kernels again, with their jobs in another register than r0, as GCC 7 may leave them.
foreach(target cortex-m0plus cortex-m4)
  add_sweep(${target}.job_in_r7 ${target} conv "-DMIDGE_JOB_REGISTER=\"r7\"" -DMIDGE_TEST_CASES=100)
endforeach()

# Clang vectorises plain loops for Helium, which GCC seldom does. Arm's own compiler is Clang.
foreach(clang clang clang-22)
  add_sweep(cortex-m55.${clang} cortex-m55 mat_vec --clang ${clang} -munaligned-access)
endforeach()
