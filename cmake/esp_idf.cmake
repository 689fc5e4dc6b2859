# midge as an ESP-IDF component.
include(${CMAKE_CURRENT_LIST_DIR}/device.cmake)
idf_component_register(SRCS ${midge_sources} INCLUDE_DIRS ${midge_include_folders})
target_compile_options(${COMPONENT_LIB} PRIVATE ${midge_options})
# Projects start out at -Og, which would make the kernels needlessly slow.
if(CONFIG_COMPILER_OPTIMIZATION_DEBUG OR CONFIG_COMPILER_OPTIMIZATION_DEFAULT)
  set_property(SOURCE ${midge_kernel_sources} APPEND PROPERTY COMPILE_OPTIONS -O2)
endif()
