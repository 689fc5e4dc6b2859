option(MIDGE_WERROR "Treat warnings in midge's own code as errors" OFF)

function(midge_enable_warnings target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${MIDGE_WERROR}>:-Werror>)
  endif()
endfunction()
