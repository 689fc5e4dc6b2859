// The generated C API: NAME.h, and the part of NAME.cpp that defines its functions.
#pragma once

#include <string>

#include "program/program.h"

namespace midge::host {

struct ApiText {
  std::string header;
  // For NAME.cpp, before the steps: the type `Arena`, and at<T>() to find an offset in it.
  std::string addressing;
  std::string definitions;  // For NAME.cpp, after run_steps().
};

ApiText print_c_api(const Program& program, const std::string& name);

// Statements that reset the pieces of `state` from `begin` up to `end`.
std::string print_resets(const Program& program, size_t begin, size_t end, const char* indent);

// The C type of the parameter `arena`.
std::string arena_type(const Program& program, const std::string& name);

// What a region is called in the API: "in_sram" in the struct, and "NET_BYTES_IN_SRAM".
std::string region_member(const ProgramRegion& region);
std::string region_macro(const ProgramRegion& region, const std::string& name);

// C statements that declare the memory of one instance, and `arena` to pass to the functions.
// `aligned` is how the language says that an array is aligned to 16 bytes.
std::string declare_arena(const Program& program, const std::string& name,
                          const std::string& aligned);

}  // namespace midge::host
