# Gathers the licence of each library that goes into the command or the Python module, from the copy
# that is linked. Whoever passes on a binary has to pass these on too.

function(midge_add_notice name text)
  set_property(GLOBAL APPEND_STRING PROPERTY midge_notices "\n\n======== ${name} ========\n\n${text}")
endfunction()

# Looks where vcpkg and Debian keep it.
function(midge_add_library_notice port package)
  find_file(${port}_NOTICE copyright PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
    PATH_SUFFIXES share/${port} share/doc/${package} NO_DEFAULT_PATH)
  set(text "Its licence was not found. Add it before you pass this build on.")
  if(${port}_NOTICE)
    file(READ ${${port}_NOTICE} text)
  endif()
  midge_add_notice(${port} "${text}")
endfunction()

# Writes those that have been added so far.
function(midge_write_notices path)
  get_property(text GLOBAL PROPERTY midge_notices)
  file(WRITE ${path}.new
    "midge includes the software below. It is based in part on the work of the Independent JPEG Group."
    "${text}")
  file(COPY_FILE ${path}.new ${path} ONLY_IF_DIFFERENT)
endfunction()

# A toolchain file lists those of its C and C++ libraries, each as NAME=FILE.
foreach(entry IN LISTS MIDGE_RUNTIME_NOTICES)
  string(REGEX MATCH "^([^=]+)=(.+)" entry ${entry})
  file(READ ${CMAKE_MATCH_2} text)
  midge_add_notice(${CMAKE_MATCH_1} "${text}")
endforeach()
