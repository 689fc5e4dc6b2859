#include "program/compiled_for.h"

#include <fmt/core.h>

#include "midge/error.h"
#include "program/needed_operators.h"

namespace midge::host {

const Npu* compiled_for(Bytes model) {
  for (const NeededOperator& needed : needed_operators(model)) {
    for (const Npu* npu : kNpus) {
      if (needed.name == npu->operator_name) return npu;
    }
  }
  return nullptr;
}

std::string explain_need_for(const Npu& npu) {
  return fmt::format(
      "The model was compiled for the {}, and does not run without one. {} To run on a CPU, use "
      "the model from before {}.",
      npu.name, npu.how_to_attach, npu.compiler);
}

void require_no_accelerator(Bytes model) {
  if (const Npu* npu = compiled_for(model)) throw Error(explain_need_for(*npu));
}

}  // namespace midge::host
