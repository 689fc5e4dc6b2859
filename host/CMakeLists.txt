include(libraries.cmake)

# The command carries the runtime and the emulated boards' support as source, to cross-compile them
# and to copy them into generated code.
file(GLOB_RECURSE device_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/device/midge/*)
file(GLOB firmware_files CONFIGURE_DEPENDS emulator/firmware/*)
set(source_table ${CMAKE_CURRENT_BINARY_DIR}/source_table.cpp)
# Rewritten when the list changes, since removing a file makes no other one newer.
set(source_list ${CMAKE_CURRENT_BINARY_DIR}/source_list.txt)
file(GENERATE OUTPUT ${source_list} CONTENT "${device_files};${firmware_files}")
add_custom_command(OUTPUT ${source_table}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${source_table}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/sources/embed.cmake
  DEPENDS sources/embed.cmake ${source_list} ${device_files} ${firmware_files}
  COMMENT "Embedding the device sources" VERBATIM)

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER host_sources EXCLUDE REGEX "^(cli|emulator/firmware|session)/")
add_library(midge_host STATIC ${host_sources} ${source_table})
target_include_directories(midge_host PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(midge_host PUBLIC cxx_std_17)
target_compile_definitions(midge_host PUBLIC MIDGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(midge_host
  PUBLIC midge_session lib::fmt nlohmann_json::nlohmann_json
  PRIVATE midge_tflm lib::flac lib::gsm lib::opus lib::speexdsp lib::stb lib::turbojpeg lib::uv
    lib::vorbis lib::xxhash)
set_target_properties(midge_host PROPERTIES POSITION_INDEPENDENT_CODE ON)
midge_enable_warnings(midge_host)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(midge ${cli_sources})
target_link_libraries(midge PRIVATE midge_host CLI11::CLI11 lib::uv)
set_target_properties(midge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
midge_enable_warnings(midge)
install(TARGETS midge)
