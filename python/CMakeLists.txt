find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

if(NOT MSVC)
  # nanobind's headers count on Python.h for this, which leaves it out under the stable ABI.
  add_compile_options(-includecstdio)
endif()
file(GLOB native_sources CONFIGURE_DEPENDS native/*.cpp)
# Not for size, since the cost of a call shows beside a small model.
nanobind_add_module(midge_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${native_sources})
target_link_libraries(midge_python PRIVATE midge_formats midge_session)
# The runtime's symbols stay private, which also spares its calls the detour through a table.
if(APPLE)
  target_link_options(midge_python PRIVATE LINKER:-exported_symbol,_PyInit__native)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(midge_python PRIVATE
    LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
endif()
midge_enable_warnings(midge_python)

# Links to the sources and the command make this build folder one that Python can import from.
set(package ${CMAKE_CURRENT_BINARY_DIR}/midge)
set_target_properties(midge_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
if(NOT SKBUILD)
  file(MAKE_DIRECTORY ${package}/bin)
  file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py midge/*.py*)
  foreach(name IN LISTS package_files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  endforeach()
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/midge ${package}/bin/midge SYMBOLIC)
endif()

# nanobind's licence is in its package's metadata, and that of its hash map at the top of a header.
file(GLOB licence ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
file(READ ${licence} text)
midge_add_notice(nanobind "${text}")
file(READ ${nanobind_ROOT}/../ext/robin_map/include/tsl/robin_map.h text)
string(REGEX REPLACE "#ifndef.*" "" text "${text}")
midge_add_notice(robin-map "${text}")
midge_write_notices(${package}/THIRD_PARTY_NOTICES.txt)

install(FILES ${package}/THIRD_PARTY_NOTICES.txt DESTINATION midge COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS midge_python LIBRARY DESTINATION midge COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS midge RUNTIME DESTINATION midge/bin COMPONENT python EXCLUDE_FROM_ALL)
install(FILES _midge_command.py DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
