# LiteRT's C++ and C interfaces: see docs/moving-from-litert.md.
set(own_headers ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/host/litert_abi/include)
set(made_headers ${CMAKE_CURRENT_BINARY_DIR}/include)
include(headers.cmake)

# In a folder of their own, the headers cannot hide those of an installed TensorFlow.
set(installed_headers ${CMAKE_INSTALL_INCLUDEDIR}/midge-litert)
set(header_folders $<INSTALL_INTERFACE:${installed_headers}>)
foreach(folder IN LISTS own_headers made_headers)
  list(APPEND header_folders $<BUILD_INTERFACE:${folder}>)
  install(DIRECTORY ${folder}/ DESTINATION ${installed_headers})
endforeach()

# Both libraries are made of these. What TFLM's interface has in common with LiteRT's comes from there.
file(GLOB_RECURSE litert_sources CONFIGURE_DEPENDS *.cpp)
set(tflm_sources kernel_util.cpp schema.cpp verifier.cpp)
list(TRANSFORM tflm_sources PREPEND ${PROJECT_SOURCE_DIR}/device/tflm/)
add_library(midge_litert_objects OBJECT ${litert_sources} ${tflm_sources})
set_target_properties(midge_litert_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(midge_litert_objects PRIVATE ${header_folders} ${PROJECT_SOURCE_DIR}/host)
target_compile_definitions(midge_litert_objects PRIVATE TFL_COMPILE_LIBRARY)
target_link_libraries(midge_litert_objects PRIVATE midge_session)
midge_enable_warnings(midge_litert_objects)
if(NOT MSVC)
  # A program's own reporter, resolver or profiler may be built without RTTI, which this check needs.
  target_compile_options(midge_litert_objects PRIVATE -fno-sanitize=vptr)
endif()

add_library(midge_litert STATIC $<TARGET_OBJECTS:midge_litert_objects>)
add_library(midge::litert ALIAS midge_litert)
set_target_properties(midge_litert PROPERTIES EXPORT_NAME litert LINKER_LANGUAGE CXX)
target_include_directories(midge_litert INTERFACE ${header_folders})
target_link_libraries(midge_litert PUBLIC midge_runtime PRIVATE midge_session)
install(TARGETS midge_litert EXPORT midge)

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(NOT has_shared_libraries)
  return()
endif()

set_target_properties(midge_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(midge_tensorflowlite_c SHARED $<TARGET_OBJECTS:midge_litert_objects>)
add_library(midge::tensorflowlite_c ALIAS midge_tensorflowlite_c)
set_target_properties(midge_tensorflowlite_c PROPERTIES
  EXPORT_NAME tensorflowlite_c OUTPUT_NAME tensorflowlite_c LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(midge_tensorflowlite_c INTERFACE ${header_folders})
target_link_libraries(midge_tensorflowlite_c PRIVATE midge_session)
if(APPLE)
  target_link_options(midge_tensorflowlite_c PRIVATE "LINKER:-exported_symbol,_TfLite*")
elseif(NOT WIN32)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/c_api/exports.map)
  target_link_options(midge_tensorflowlite_c PRIVATE
    LINKER:--version-script=${exports} LINKER:--gc-sections)
  set_target_properties(midge_tensorflowlite_c PROPERTIES LINK_DEPENDS ${exports})
endif()
install(TARGETS midge_tensorflowlite_c EXPORT midge)
