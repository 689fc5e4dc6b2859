#include "compiler/emit/kernel_headers.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

#include "analysis/kernel_name.h"
#include "compiler/uses.h"

namespace midge::host {
namespace {

const std::string kKernels = "midge/kernels/";

const char* folder_of(Isa isa) {
  // clang-format off
  switch (isa) {
    case Isa::kAvx512Vnni: case Isa::kAvx2: return "x86";
    case Isa::kNeonDot: case Isa::kNeon: return "neon";
    case Isa::kHeliumFloat: case Isa::kHelium: return "helium";
    case Isa::kArmDsp: return "arm_dsp";
    case Isa::kArmV6m: return "armv6m";
    case Isa::kRiscV: return "riscv";
    default: return "scalar";
  }
  // clang-format on
}

void add_identifiers(std::string text, std::set<std::string>& identifiers) {
  std::replace_if(
      text.begin(), text.end(),
      [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
  std::istringstream words(text);
  for (std::string word; words >> word;) identifiers.insert(word);
}

}  // namespace

std::vector<std::string> kernel_headers(const Program& program, const SourceTree& tree) {
  std::set<const KernelInfo*> kernels;
  for (const Call& call : program.calls) {
    if (!is_control_flow(call)) kernels.insert(call.kernel);
  }
  std::set<std::string> headers = {"midge/base/attributes.h", kKernels + "kernel.h"};
  std::set<std::string> identifiers;
  for (const KernelInfo* kernel : kernels) {
    if (is_tuned(*kernel)) {
      headers.insert(kKernels + folder_of(kernel->reflection->isa) + "/variants.h");
    }
    add_identifiers(type_from_signature(kernel->reflection->type_signature()), identifiers);
  }
  // The portable parts of a kernel's type are structs at the top level of the folder.
  for (const std::string& path : tree.paths_under(kKernels)) {
    if (path.find('/', kKernels.size()) != std::string::npos) continue;
    const auto is_defined_here = [&](const std::string& name) {
      return tree.text(path).find("\nstruct " + name + " ") != std::string::npos;
    };
    if (std::any_of(identifiers.begin(), identifiers.end(), is_defined_here)) headers.insert(path);
  }
  return {headers.begin(), headers.end()};
}

}  // namespace midge::host
