# The runtime for machines with an operating system. It needs only the standard library.
file(GLOB_RECURSE session_sources CONFIGURE_DEPENDS *.cpp)
add_library(midge_session STATIC ${session_sources})
add_library(midge::session ALIAS midge_session)
set_target_properties(midge_session PROPERTIES EXPORT_NAME session POSITION_INDEPENDENT_CODE ON)
target_include_directories(midge_session PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR}/host ${PROJECT_SOURCE_DIR}/host/litert_abi/include)
target_compile_features(midge_session PUBLIC cxx_std_17)
# The flags themselves, so that the installed package does not have to find Threads again.
find_package(Threads REQUIRED)
target_link_libraries(midge_session
  PUBLIC midge_load PRIVATE ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS})
midge_enable_warnings(midge_session)

install(TARGETS midge_session EXPORT midge)
install(DIRECTORY include/ TYPE INCLUDE)
