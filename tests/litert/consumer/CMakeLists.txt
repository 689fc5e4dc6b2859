# Another project that uses both libraries, from a checkout or from an installed package.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)

if(MIDGE_CHECKOUT)
  add_subdirectory(${MIDGE_CHECKOUT} midge)
else()
  find_package(midge REQUIRED)
endif()

add_executable(coral_program ../programs/coral_program.cpp)
target_link_libraries(coral_program PRIVATE midge::litert)

add_executable(c_program ../programs/c_program.c)
target_link_libraries(c_program PRIVATE midge::tensorflowlite_c)
