# Zig links no bundles, and refuses the file in which nanobind lists Python's functions. Python loads
# a dynamic library as well, and the loader then finds those functions in the running program.
set(CMAKE_CXX_CREATE_SHARED_MODULE "<CMAKE_CXX_COMPILER> -shared -s -o <TARGET> \
-Wl,-undefined,dynamic_lookup,-dead_strip <OBJECTS> <LINK_LIBRARIES>")
