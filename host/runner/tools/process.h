#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace midge::host {

// A program to run. No shell sees its arguments.
struct Process {
  std::vector<std::string> arguments;  // The first is looked up on the PATH.
  Path folder;                         // Where it runs, if not here.
  std::chrono::seconds time_limit{0};  // 0 for none.
  // If set, these get the stream piece by piece, instead of the ProcessResult. They must not throw.
  std::function<void(std::string_view)> on_output;
  std::function<void(std::string_view)> on_errors;
};

// One that runs in `folder`, and whose arguments are these parts in order.
inline Process process_in(const Path& folder, const std::vector<std::vector<std::string>>& parts) {
  Process process;
  process.folder = folder;
  for (const std::vector<std::string>& part : parts) {
    process.arguments.insert(process.arguments.end(), part.begin(), part.end());
  }
  return process;
}

struct ProcessResult {
  enum class End { kExited, kNotStarted, kSignalled, kTimedOut };

  End end = End::kNotStarted;
  int status = 0;  // The exit status or the signal.
  std::string output;
  std::string errors;

  bool succeeded() const { return end == End::kExited && status == 0; }
};

// Runs the processes in order, as many at once as there are cores. An interruption stops them, and
// then throws Interrupted.
std::vector<ProcessResult> run_processes(const std::vector<Process>& processes);

inline ProcessResult run_process(const Process& process) {
  return run_processes({process}).front();
}

}  // namespace midge::host
