# The libraries of host/libraries.cmake, as static archives for any toolchain. Debian has none for
# Windows, macOS or WebAssembly, and those for Linux need its own version of the C library.
#
# SOURCES is a folder of Debian's source packages. What is installed has vcpkg's layout, so that
# midge's build finds both in the same way.
cmake_minimum_required(VERSION 3.21)
project(midge_libraries C CXX)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # So that a variable here sets a library's option.
set(BUILD_SHARED_LIBS OFF)
set(BUILD_TESTING OFF)
# Decoded sound must not depend on whether the processor has a fused multiply-add.
add_compile_options(-ffp-contract=off -ffunction-sections -fdata-sections -w)

function(install_notice port)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} part)
    string(APPEND text "${part}\n")
  endforeach()
  file(WRITE ${PROJECT_BINARY_DIR}/notices/${port} "${text}")
  install(FILES ${PROJECT_BINARY_DIR}/notices/${port} DESTINATION share/${port} RENAME copyright)
endfunction()

# A library's own rules would also build and install its programs, so only the archives are taken.
function(install_archives)
  foreach(target IN LISTS ARGN)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL OFF)
    install(FILES $<TARGET_FILE:${target}> DESTINATION lib)
  endforeach()
endfunction()

# --- Headers only. Debian's own packages serve every system.

install(DIRECTORY /usr/include/CLI /usr/include/fmt /usr/include/nlohmann /usr/include/stb
  DESTINATION include)
install(DIRECTORY /usr/share/cmake/CLI11 /usr/share/cmake/nlohmann_json DESTINATION share/cmake)
install(FILES /usr/include/xxhash.h DESTINATION include)
install_notice(cli11 /usr/share/doc/libcli11-dev/copyright)
install_notice(fmt /usr/share/doc/libfmt-dev/copyright)
install_notice(nlohmann-json /usr/share/doc/nlohmann-json3-dev/copyright)
install_notice(stb /usr/share/doc/libstb-dev/copyright)
install_notice(xxhash /usr/share/doc/libxxhash-dev/copyright)

# --- Sound

add_subdirectory(${SOURCES}/libogg libogg EXCLUDE_FROM_ALL)
install_archives(ogg)
install(FILES ${SOURCES}/libogg/include/ogg/ogg.h ${SOURCES}/libogg/include/ogg/os_types.h
  ${PROJECT_BINARY_DIR}/libogg/include/ogg/config_types.h DESTINATION include/ogg)
install_notice(libogg ${SOURCES}/libogg/COPYING)
# What the other libraries' searches would find, had it been installed first.
set(OGG_INCLUDE_DIR ${SOURCES}/libogg/include CACHE PATH "")
set(OGG_LIBRARY ogg CACHE STRING "")

add_subdirectory(${SOURCES}/libvorbis libvorbis EXCLUDE_FROM_ALL)
install_archives(vorbis vorbisfile)
install(DIRECTORY ${SOURCES}/libvorbis/include/vorbis DESTINATION include FILES_MATCHING PATTERN *.h)
install_notice(libvorbis ${SOURCES}/libvorbis/COPYING)

foreach(option BUILD_CXXLIBS BUILD_PROGRAMS BUILD_EXAMPLES BUILD_DOCS INSTALL_MANPAGES
    INSTALL_CMAKE_CONFIG_MODULE WITH_ASM WITH_FORTIFY_SOURCE WITH_STACK_PROTECTOR)
  set(${option} OFF)
endforeach()
add_subdirectory(${SOURCES}/flac flac EXCLUDE_FROM_ALL)
install_archives(FLAC)
install(DIRECTORY ${SOURCES}/flac/include/FLAC DESTINATION include FILES_MATCHING PATTERN *.h)
install_notice(libflac ${SOURCES}/flac/COPYING.Xiph)

# The CMake files of this version of Opus are incomplete, and opusfile and SpeexDSP have none.
file(GLOB opus_sources ${SOURCES}/opus/celt/*.c ${SOURCES}/opus/silk/*.c
  ${SOURCES}/opus/silk/float/*.c ${SOURCES}/opus/src/*.c)
list(FILTER opus_sources EXCLUDE REGEX "_(demo|compare)[.]c$")
add_library(opus ${opus_sources})
target_compile_definitions(opus PRIVATE OPUS_BUILD VAR_ARRAYS HAVE_LRINTF ENABLE_HARDENING)
target_include_directories(opus PUBLIC ${SOURCES}/opus/include
  PRIVATE ${SOURCES}/opus/celt ${SOURCES}/opus/silk ${SOURCES}/opus/silk/float)
install_archives(opus)
install(DIRECTORY ${SOURCES}/opus/include/ DESTINATION include/opus)
install_notice(opus ${SOURCES}/opus/COPYING)

set(opusfile_sources info.c internal.c opusfile.c stream.c)
list(TRANSFORM opusfile_sources PREPEND ${SOURCES}/opusfile/src/)
add_library(opusfile ${opusfile_sources})
target_include_directories(opusfile PRIVATE ${SOURCES}/opusfile/include)
target_link_libraries(opusfile PRIVATE ogg opus)
install_archives(opusfile)
install(FILES ${SOURCES}/opusfile/include/opusfile.h DESTINATION include/opus)
install_notice(opusfile ${SOURCES}/opusfile/COPYING)

set(speex ${SOURCES}/speexdsp/include/speex)
set(INCLUDE_STDINT "#include <stdint.h>")
foreach(bits 16 32)
  set(SIZE${bits} int${bits}_t)
  set(USIZE${bits} uint${bits}_t)
endforeach()
configure_file(${speex}/speexdsp_config_types.h.in speex/speexdsp_config_types.h @ONLY)
add_library(speexdsp ${SOURCES}/speexdsp/libspeexdsp/resample.c)
target_compile_definitions(speexdsp PRIVATE FLOATING_POINT EXPORT=)
target_include_directories(speexdsp PRIVATE ${speex}/.. ${PROJECT_BINARY_DIR}/speex)
install_archives(speexdsp)
install(FILES ${speex}/speex_resampler.h ${speex}/speexdsp_types.h
  ${PROJECT_BINARY_DIR}/speex/speexdsp_config_types.h DESTINATION include/speex)
install_notice(speexdsp ${SOURCES}/speexdsp/COPYING)

# --- Pictures and zips

set(CMAKE_INSTALL_DOCDIR share/doc) # libjpeg-turbo sets it only as the top project.
set(ENABLE_SHARED OFF)
set(WITH_SIMD OFF) # It needs NASM, and gives the same pixels.
add_subdirectory(${SOURCES}/libjpeg-turbo libjpeg-turbo EXCLUDE_FROM_ALL)
install_archives(turbojpeg-static)
install(FILES ${SOURCES}/libjpeg-turbo/turbojpeg.h DESTINATION include)
install_notice(libjpeg-turbo
  ${SOURCES}/libjpeg-turbo/LICENSE.md ${SOURCES}/libjpeg-turbo/README.ijg)

set(minizip ${SOURCES}/zlib/contrib/minizip)
file(GLOB zlib_sources ${SOURCES}/zlib/*.c)
list(FILTER zlib_sources EXCLUDE REGEX "/gz[a-z]*[.]c$")
add_library(z ${zlib_sources})
target_compile_definitions(z PRIVATE fdopen=fdopen) # Or it takes macOS for the classic Mac OS.
add_library(minizip ${minizip}/ioapi.c ${minizip}/unzip.c ${minizip}/zip.c)
target_include_directories(minizip PRIVATE ${SOURCES}/zlib)
target_compile_definitions(minizip PRIVATE NOCRYPT USE_FILE32API)
install_archives(z minizip)
install(FILES ${SOURCES}/zlib/zconf.h ${SOURCES}/zlib/zlib.h DESTINATION include)
install(FILES ${minizip}/ioapi.h ${minizip}/unzip.h ${minizip}/zip.h DESTINATION include/minizip)
install_notice(zlib ${SOURCES}/zlib/LICENSE)
install_notice(minizip ${minizip}/MiniZip64_info.txt)

# --- Processes

if(NOT EMSCRIPTEN)
  add_subdirectory(${SOURCES}/libuv1 libuv EXCLUDE_FROM_ALL)
  install_archives(uv_a)
  install(DIRECTORY ${SOURCES}/libuv1/include/ DESTINATION include)
  install_notice(libuv ${SOURCES}/libuv1/LICENSE)
endif()
