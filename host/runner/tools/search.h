// Finds a compiler and an emulator for a target, by trying those that this machine has.
#pragma once

#include <string>
#include <vector>

#include "runner/tools/places.h"
#include "targets/target.h"

namespace midge::host {

// A toolchain as it is installed here.
struct Compiler {
  std::string gcc;     // What starts it: a name on the PATH, or a path.
  std::string prefix;  // The same for ar, size, objdump and addr2line, without those words.
  Words flags;         // For each use of gcc.
  std::string macros;  // The predefined ones, which tell its version and its C library's.

  // The start of a command that compiles for the target, and of one that links.
  Words compile_command(const Target& target) const;
  Words link_command(const Target& target) const;
};

struct Tools {
  Compiler compiler;
  Words emulator;  // As EmulatedBoard's, with the program that was found.
};

// The compiler is the one that the toolchain's variable names. Without that it is the one on the
// PATH, or else the newest of the installed copies that can build for the target. If a tool is
// missing, these throw an Error that has this system's commands to install it.
Compiler find_compiler(const Target& target, const Environment& environment = {});
Tools find_tools(const Target& target, const Environment& environment = {});

}  // namespace midge::host
