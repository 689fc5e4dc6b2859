# The third-party libraries of the host tools. One error lists all that are missing.

set(missing_packages "")

macro(midge_find_package name)
  cmake_parse_arguments(arg "" "PACKAGE" "" ${ARGN})
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_packages ${arg_PACKAGE})
  endif()
endmacro()

# Defines c::NAME for a C library that has no CMake package everywhere.
function(midge_find_c_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg HEADER_ONLY "HEADER;PACKAGE" "")
  find_path(${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${name})
  if(NOT arg_HEADER_ONLY)
    find_library(${name}_LIBRARY ${name})
  endif()
  if(NOT ${name}_INCLUDE_DIR OR NOT (arg_HEADER_ONLY OR ${name}_LIBRARY))
    set(missing_packages ${missing_packages} ${arg_PACKAGE} PARENT_SCOPE)
    return()
  endif()
  add_library(c::${name} INTERFACE IMPORTED)
  target_include_directories(c::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(c::${name} INTERFACE ${${name}_LIBRARY})
endfunction()

midge_find_package(CLI11 PACKAGE libcli11-dev)
midge_find_package(fmt PACKAGE libfmt-dev)
midge_find_package(nlohmann_json PACKAGE nlohmann-json3-dev)
midge_find_c_library(csv HEADER csv.h PACKAGE libcsv-dev)
midge_find_c_library(exif HEADER libexif/exif-data.h PACKAGE libexif-dev)
midge_find_c_library(samplerate HEADER samplerate.h PACKAGE libsamplerate0-dev)
midge_find_c_library(sndfile HEADER sndfile.h PACKAGE libsndfile1-dev)
midge_find_c_library(stb HEADER stb_image.h PACKAGE libstb-dev HEADER_ONLY)
midge_find_c_library(turbojpeg HEADER turbojpeg.h PACKAGE libturbojpeg0-dev)
midge_find_c_library(uv HEADER uv.h PACKAGE libuv1-dev)
midge_find_c_library(xxhash HEADER xxhash.h PACKAGE libxxhash-dev)

if(MIDGE_PYTHON)
  # pip names its own Python. Any other build is for the tests, which run in .venv.
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python CACHE FILEPATH "The module's Python")
  find_package(Python QUIET COMPONENTS Interpreter Development.Module)
  if(NOT Python_Interpreter_FOUND)
    message(FATAL_ERROR "There is no ${Python_EXECUTABLE}. Run: scripts/install-dependencies venv")
  elseif(NOT Python_FOUND)
    list(APPEND missing_packages python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}-dev)
  endif()
endif()

if(missing_packages)
  list(JOIN missing_packages " " packages)
  # CMake does not break a line that is indented.
  message(FATAL_ERROR
    "midge's tools need libraries that are missing. On Debian or Ubuntu, install them with:\n"
    "  sudo apt install ${packages}\n"
    "Firmware needs none of them: -DMIDGE_TOOLS=OFF builds only the runtime.")
endif()
