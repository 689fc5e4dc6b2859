#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "runner/tools/process.h"
#include "runner/tools/search.h"
#include "sources/source_tree.h"
#include "targets/target.h"

namespace midge::host {

// One file to compile.
struct Unit {
  std::string path;
  Words flags;
};

// The compiler's arguments for it, without the CPU's flags or the name of the output.
Words compile_flags(const Toolchain& toolchain, const Unit& unit);

struct SectionSizes {
  int64_t text = 0;  // Constants included.
  int64_t data = 0;
  int64_t bss = 0;
};

// A program with a main(), built for a target and its board in a folder of its own.
class Executable {
 public:
  // Compiles what the cache lacks, and links. Throws Error if a tool is missing, the code is wrong
  // or the program is too big for the board.
  Executable(const Target& target, const SourceTree& sources, std::vector<Unit> units);

  const Target& target() const { return target_; }
  const Compiler& compiler() const { return tools_.compiler; }
  Path path() const;
  // Where the program finds and leaves its files.
  const Path& folder() const { return folder_.path(); }
  // What the compiler said about the units that it compiled.
  const std::string& warnings() const { return warnings_; }
  SectionSizes sizes() const;
  // Runs it once more, for CycleModel. Nothing if the emulator's trace cannot be followed.
  std::optional<uint64_t> modelled_cycles(std::chrono::seconds time_limit) const;

  // Runs it as `how` says, with how.arguments as extra options for the emulator, to its exit with
  // any status. Throws Error if it faults or outlasts the time limit.
  ProcessResult run(Process how) const;

 private:
  Process command(Words start, const Words& arguments) const;
  Process binary_tool(const std::string& name, const Words& arguments) const;
  Words compile(const SourceTree& sources, const std::vector<Unit>& units);
  void run_jobs(const std::vector<Process>& jobs);
  void link(const SourceTree& sources, Words arguments) const;
  std::string describe_fault() const;

  const Target& target_;
  Tools tools_;
  TemporaryFolder folder_;
  std::string warnings_;
};

}  // namespace midge::host
