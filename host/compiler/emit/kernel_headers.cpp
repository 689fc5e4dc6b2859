#include "compiler/emit/kernel_headers.h"

#include <algorithm>
#include <set>

#include "compiler/queries/uses.h"
#include "program/listener.h"

namespace midge::host {
namespace {

// What an #include calls the header that this build's __FILE__ gave as `path`.
std::string include_name(std::string path) {
  std::replace(path.begin(), path.end(), '\\', '/');
  return path.substr(path.rfind("midge/kernels/"));
}

void add_headers(const TypeSource& source, std::set<std::string>& headers) {
  if (source.header != nullptr) headers.insert(include_name(source.header));
  for (const TypeSource* argument : source.arguments) {
    if (argument != nullptr) add_headers(*argument, headers);
  }
}

}  // namespace

std::vector<std::string> kernel_headers(const Program& program) {
  std::set<const KernelInfo*> kernels;
  for (const ProgramStep* step : steps_in_code(program)) {
    if (!is_control_flow(*step)) kernels.insert(step->kernel);
  }
  // The generated source itself uses the attributes, Outcome and the MIDGE_BUILDS macros.
  std::set<std::string> headers = {"midge/base/attributes.h", "midge/kernels/core/isa.h",
                                   "midge/kernels/core/kernel.h"};
  for (const KernelInfo* kernel : kernels) add_headers(*kernel->reflection->source, headers);
  return {headers.begin(), headers.end()};
}

}  // namespace midge::host
