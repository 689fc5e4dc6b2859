// Takes the place of host/runner/tools/process.cpp, since a page cannot start a program.
#include "midge/error.h"
#include "runner/tools/process.h"

namespace midge::host {

std::vector<ProcessResult> run_processes(const std::vector<Process>& /*processes*/) {
  throw Error("this needs a compiler, which a web page cannot start. Install the midge command.");
}

}  // namespace midge::host
