# The third-party libraries of the host tools.

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# Defines c::NAME for a C library that has no CMake package everywhere.
function(midge_find_c_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg HEADER_ONLY "HEADER;PACKAGE" "")
  find_path(${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${name})
  if(NOT arg_HEADER_ONLY)
    find_library(${name}_LIBRARY ${name})
  endif()
  if(NOT ${name}_INCLUDE_DIR OR NOT (arg_HEADER_ONLY OR ${name}_LIBRARY))
    message(FATAL_ERROR
      "The midge command needs the ${name} library. On Debian or Ubuntu: "
      "sudo apt install ${arg_PACKAGE}. To build only the runtime, pass -DMIDGE_TOOLS=OFF.")
  endif()
  add_library(c::${name} INTERFACE IMPORTED)
  target_include_directories(c::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(c::${name} INTERFACE ${${name}_LIBRARY})
endfunction()

midge_find_c_library(csv HEADER csv.h PACKAGE libcsv-dev)
midge_find_c_library(exif HEADER libexif/exif-data.h PACKAGE libexif-dev)
midge_find_c_library(samplerate HEADER samplerate.h PACKAGE libsamplerate0-dev)
midge_find_c_library(sndfile HEADER sndfile.h PACKAGE libsndfile1-dev)
midge_find_c_library(stb HEADER stb_image.h PACKAGE libstb-dev HEADER_ONLY)
midge_find_c_library(uv HEADER uv.h PACKAGE libuv1-dev)
midge_find_c_library(xxhash HEADER xxhash.h PACKAGE libxxhash-dev)
