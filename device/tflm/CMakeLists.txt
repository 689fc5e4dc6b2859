file(GLOB tflm_sources CONFIGURE_DEPENDS *.cpp)
add_library(midge_tflm STATIC ${tflm_sources})
add_library(midge::tflm ALIAS midge_tflm)
set_target_properties(midge_tflm PROPERTIES EXPORT_NAME tflm)
# In a folder of their own, the headers cannot hide those of an installed TensorFlow.
set(tflm_headers ${CMAKE_INSTALL_INCLUDEDIR}/midge-tflm)
target_include_directories(midge_tflm PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${tflm_headers}>)
target_link_libraries(midge_tflm PUBLIC midge_runtime)
target_compile_features(midge_tflm PRIVATE cxx_std_17 INTERFACE cxx_std_11)
midge_enable_warnings(midge_tflm)
if(NOT MSVC)
  target_compile_options(midge_tflm PRIVATE
    -fno-exceptions -ffp-contract=off -ffunction-sections -fdata-sections)
  # Programs subclass ErrorReporter and the profiler without RTTI, which this check would need.
  target_compile_options(midge_tflm PRIVATE -fno-sanitize=vptr)
  if(CMAKE_CROSSCOMPILING AND NOT MIDGE_TOOLS)
    # Type information would need the C++ library, which firmware may not link.
    target_compile_options(midge_tflm PRIVATE -fno-rtti)
  endif()
endif()
if(MIDGE_TOOLS)
  set_target_properties(midge_tflm PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

install(TARGETS midge_tflm EXPORT midge)
install(DIRECTORY include/ DESTINATION ${tflm_headers})
