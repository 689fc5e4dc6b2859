# The third-party libraries of the host tools. One error lists all that are missing.
#
# All have permissive licences, and go into the command itself, so that it needs only the C and C++
# runtimes. Debian's archives are not position-independent, so the Python module must use none.

set(missing_packages "")

macro(midge_find_package name)
  cmake_parse_arguments(arg "" "PACKAGE" "" ${ARGN})
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_packages ${arg_PACKAGE})
  endif()
endmacro()

# Defines lib::NAME from a header and the libraries that it needs, in the order of linking.
function(midge_find_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;PACKAGE" "LIBRARIES")
  find_path(${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${name})
  set(archives "")
  foreach(library IN LISTS arg_LIBRARIES)
    # libuv's archive has a name of its own. Some systems have only shared libraries.
    find_library(${library}_ARCHIVE NAMES lib${library}.a lib${library}_a.a ${library})
    list(APPEND archives ${${library}_ARCHIVE})
  endforeach()
  if(NOT ${name}_INCLUDE_DIR OR archives MATCHES "-NOTFOUND")
    set(missing_packages ${missing_packages} ${arg_PACKAGE} PARENT_SCOPE)
    return()
  endif()
  add_library(lib::${name} INTERFACE IMPORTED)
  target_include_directories(lib::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(lib::${name} INTERFACE ${archives})
endfunction()

# Headers only. base/fmt.cpp and inputs/decoders/stb.cpp compile the definitions of those two.
midge_find_package(CLI11 PACKAGE libcli11-dev)
midge_find_package(nlohmann_json PACKAGE nlohmann-json3-dev)
midge_find_library(fmt HEADER fmt/format-inl.h PACKAGE libfmt-dev)
midge_find_library(stb HEADER stb_image.h PACKAGE libstb-dev)
midge_find_library(xxhash HEADER xxhash.h PACKAGE libxxhash-dev)

midge_find_library(flac HEADER FLAC/stream_decoder.h LIBRARIES FLAC ogg PACKAGE libflac-dev)
midge_find_library(gsm HEADER gsm.h LIBRARIES gsm PACKAGE libgsm1-dev)
midge_find_library(minizip HEADER minizip/zip.h LIBRARIES minizip PACKAGE libminizip-dev)
midge_find_library(zlib HEADER zlib.h LIBRARIES z PACKAGE zlib1g-dev)
midge_find_library(opus HEADER opusfile.h LIBRARIES opusfile opus ogg PACKAGE libopusfile-dev)
midge_find_library(speexdsp HEADER speex/speex_resampler.h LIBRARIES speexdsp
  PACKAGE libspeexdsp-dev)
midge_find_library(turbojpeg HEADER turbojpeg.h LIBRARIES turbojpeg PACKAGE libturbojpeg0-dev)
midge_find_library(uv HEADER uv.h LIBRARIES uv PACKAGE libuv1-dev)
midge_find_library(vorbis HEADER vorbis/vorbisfile.h LIBRARIES vorbisfile vorbis ogg
  PACKAGE libvorbis-dev)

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

# An archive does not name what it needs of the system.
find_package(Threads REQUIRED)
target_link_libraries(lib::uv INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
