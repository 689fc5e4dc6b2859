# The third-party libraries of the host tools. One error lists all that are missing.
#
# All have permissive licences, and go into the command itself, so that it needs only the C and C++
# runtimes. Debian's archives are not position-independent, so the Python module must use none.
#
# PACKAGE is a library's name in Debian, and PORT its name in vcpkg.json.
include(${PROJECT_SOURCE_DIR}/cmake/notices.cmake)

set(missing_packages "")

macro(midge_find_package name)
  cmake_parse_arguments(arg "" "PACKAGE;PORT" "" ${ARGN})
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_packages ${arg_PACKAGE})
  endif()
  midge_add_library_notice(${arg_PORT} ${arg_PACKAGE})
endmacro()

# Defines lib::NAME from a header and the libraries that it needs, in the order of linking.
function(midge_find_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;PACKAGE;PORT" "LIBRARIES")
  find_path(${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${name})
  set(archives "")
  foreach(library IN LISTS arg_LIBRARIES)
    # The archives of libuv, and on Windows those of zlib and minizip, have names of their own. Some
    # systems have only shared libraries.
    find_library(${library}_ARCHIVE
      NAMES lib${library}.a lib${library}_a.a ${library} ${library}s lib${library})
    list(APPEND archives ${${library}_ARCHIVE})
  endforeach()
  if(NOT ${name}_INCLUDE_DIR OR archives MATCHES "-NOTFOUND")
    set(missing_packages ${missing_packages} ${arg_PACKAGE} PARENT_SCOPE)
    return()
  endif()
  add_library(lib::${name} INTERFACE IMPORTED)
  target_include_directories(lib::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(lib::${name} INTERFACE ${archives})
  midge_add_library_notice(${arg_PORT} ${arg_PACKAGE})
endfunction()

# Headers only. base/fmt.cpp and inputs/decoders/stb.cpp compile the definitions of those two.
midge_find_package(CLI11 PACKAGE libcli11-dev PORT cli11)
midge_find_package(nlohmann_json PACKAGE nlohmann-json3-dev PORT nlohmann-json)
midge_find_library(fmt HEADER fmt/format-inl.h PACKAGE libfmt-dev PORT fmt)
midge_find_library(stb HEADER stb_image.h PACKAGE libstb-dev PORT stb)
midge_find_library(xxhash HEADER xxhash.h PACKAGE libxxhash-dev PORT xxhash)

midge_find_library(flac HEADER FLAC/stream_decoder.h LIBRARIES FLAC ogg
  PACKAGE libflac-dev PORT libflac)
midge_find_library(minizip HEADER minizip/zip.h LIBRARIES minizip
  PACKAGE libminizip-dev PORT minizip)
midge_find_library(zlib HEADER zlib.h LIBRARIES z PACKAGE zlib1g-dev PORT zlib)
midge_find_library(opus HEADER opusfile.h LIBRARIES opusfile opus ogg
  PACKAGE libopusfile-dev PORT opusfile)
midge_find_library(speexdsp HEADER speex/speex_resampler.h LIBRARIES speexdsp
  PACKAGE libspeexdsp-dev PORT speexdsp)
midge_find_library(turbojpeg HEADER turbojpeg.h LIBRARIES turbojpeg
  PACKAGE libturbojpeg0-dev PORT libjpeg-turbo)
midge_find_library(vorbis HEADER vorbis/vorbisfile.h LIBRARIES vorbisfile vorbis ogg
  PACKAGE libvorbis-dev PORT libvorbis)
if(NOT EMSCRIPTEN)
  midge_find_library(uv HEADER uv.h LIBRARIES uv PACKAGE libuv1-dev PORT libuv)
endif()
# These two come with the others.
midge_add_library_notice(libogg libogg-dev)
midge_add_library_notice(opus libopus-dev)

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
    "On Windows, macOS or another Linux, vcpkg builds them: see docs/install.md.\n"
    "Firmware needs none of them: -DMIDGE_TOOLS=OFF builds only the runtime.")
endif()

# From version 12.2, fmt/core.h declares fmt::format() only on request.
target_compile_definitions(lib::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)

# An archive does not name what it needs of the system.
find_package(Threads REQUIRED)
target_link_libraries(lib::flac INTERFACE Threads::Threads)
if(WIN32)
  target_compile_definitions(lib::flac INTERFACE FLAC__NO_DLL)
  target_link_libraries(lib::uv INTERFACE
    advapi32 dbghelp iphlpapi ole32 psapi shell32 user32 userenv ws2_32)
elseif(NOT EMSCRIPTEN)
  target_link_libraries(lib::uv INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
endif()
