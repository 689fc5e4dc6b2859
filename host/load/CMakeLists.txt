# Loading a model on the heap. midge::session needs it, so it too uses only the standard library.
file(GLOB load_sources CONFIGURE_DEPENDS *.cpp)
add_library(midge_load STATIC ${load_sources})
set_target_properties(midge_load PROPERTIES EXPORT_NAME load POSITION_INDEPENDENT_CODE ON)
target_include_directories(midge_load PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/base/include>
  PRIVATE ${PROJECT_SOURCE_DIR}/host)
target_compile_features(midge_load PUBLIC cxx_std_17)
target_link_libraries(midge_load PUBLIC midge_runtime)
midge_enable_warnings(midge_load)

install(TARGETS midge_load EXPORT midge)
install(DIRECTORY ../base/include/ TYPE INCLUDE)
