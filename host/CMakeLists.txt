include(libraries.cmake)

if(NOT MSVC)
  # Inputs, plans and generated code must not depend on whether this processor fuses a multiply-add.
  add_compile_options(-ffp-contract=off)
endif()

# The command carries the runtime and the emulated boards' support as source, to cross-compile them
# and to copy them into generated code and packages.
file(GLOB_RECURSE device_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/device/*)
file(GLOB firmware_files CONFIGURE_DEPENDS runner/firmware/*)
set(source_table ${CMAKE_CURRENT_BINARY_DIR}/source_table.cpp)
# Rewritten when the list changes, since removing a file makes no other one newer.
set(source_list ${CMAKE_CURRENT_BINARY_DIR}/source_list.txt)
file(GENERATE OUTPUT ${source_list} CONTENT "${device_files};${firmware_files}")
add_custom_command(OUTPUT ${source_table}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${source_table}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/sources/embed.cmake
  DEPENDS sources/embed.cmake ${source_list} ${device_files} ${firmware_files}
    ../LICENSE ../examples/arduino/Digits/Digits.ino ../examples/digits/model.tflite
  COMMENT "Embedding the device sources" VERBATIM)

# Most of the time that the tools take to compile goes on library templates, again for each file.
# Several files are therefore compiled as one, so their private names must differ. The tools gain
# nothing from -O3, since the kernels are in the runtime.
function(midge_build_quickly target)
  if(MIDGE_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  endif()
  if(NOT MSVC AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O3")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
  endif()
endfunction()
# These compile the definitions of a header-only library, which must be its first inclusion.
set_source_files_properties(base/fmt.cpp inputs/decoders/stb.cpp results/picture_file.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# These include windows.h, whose macros would rename things in the files that came after.
set_source_files_properties(base/interruption.cpp cli/console.cpp runner/tools/process.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Defines midge_FOLDER from a folder's sources. The other arguments are what it links.
function(midge_host_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "^runner/firmware/")
  if(EMSCRIPTEN)
    list(REMOVE_ITEM sources runner/tools/process.cpp)
  endif()
  add_library(midge_${folder} STATIC ${sources})
  target_link_libraries(midge_${folder} ${ARGN})
  set_target_properties(midge_${folder} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  midge_enable_warnings(midge_${folder})
  midge_build_quickly(midge_${folder})
endfunction()

# These check and compile a model. They link no decoder and start no process.
midge_host_library(base PUBLIC midge_runtime lib::fmt)
target_include_directories(midge_base PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} base/include)
target_compile_features(midge_base PUBLIC cxx_std_17)
target_compile_definitions(midge_base PUBLIC MIDGE_VERSION="${PROJECT_VERSION}")
midge_host_library(targets PUBLIC midge_base)
midge_host_library(sources PUBLIC midge_base)
target_sources(midge_sources PRIVATE ${source_table})
midge_host_library(program PUBLIC midge_load midge_base midge_targets)
midge_host_library(formats PUBLIC midge_load midge_base)
midge_host_library(compiler PUBLIC midge_program midge_sources)
target_compile_definitions(midge_compiler PRIVATE MIDGE_HAS_ONLY_OWN_KERNELS)
midge_host_library(reports PUBLIC midge_compiler midge_formats midge_targets PRIVATE midge_tflm)

# These run one.
midge_host_library(inputs PUBLIC midge_formats midge_program
  PRIVATE midge_tflm lib::flac lib::opus lib::speexdsp lib::stb lib::turbojpeg lib::vorbis)
midge_host_library(runner PUBLIC midge_compiler midge_inputs midge_session midge_targets
  PRIVATE $<TARGET_NAME_IF_EXISTS:lib::uv> lib::xxhash)
midge_host_library(extract PUBLIC midge_compiler midge_inputs midge_session)
midge_host_library(diff PUBLIC midge_reports midge_runner)
midge_host_library(results PUBLIC midge_runner PRIVATE lib::minizip lib::stb lib::zlib)
midge_host_library(eval PUBLIC midge_reports midge_results)
midge_host_library(packages PUBLIC midge_runner
  PRIVATE lib::minizip lib::zlib nlohmann_json::nlohmann_json)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(midge ${cli_sources})
target_link_libraries(midge
  PRIVATE midge_diff midge_eval midge_extract midge_packages
  CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(midge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
midge_enable_warnings(midge)
midge_build_quickly(midge)
if(WIN32)
  # The same stack as on Linux and macOS, and wildcards as cli/console.cpp has them for MinGW.
  if(MSVC)
    target_sources(midge PRIVATE cli/windows/midge.manifest)
    target_link_options(midge PRIVATE /STACK:8388608 setargv.obj)
  else()
    target_sources(midge PRIVATE cli/windows/midge.rc)
    set_source_files_properties(cli/windows/midge.rc
      PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/cli/windows/midge.manifest)
    target_link_options(midge PRIVATE LINKER:--stack,8388608)
  endif()
endif()

midge_write_notices(${PROJECT_BINARY_DIR}/THIRD_PARTY_NOTICES.txt)
install(TARGETS midge)
install(FILES ../LICENSE ${PROJECT_BINARY_DIR}/THIRD_PARTY_NOTICES.txt TYPE DOC)
