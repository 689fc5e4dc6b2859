#include <algorithm>

#include "compiler/passes/passes.h"
#include "compiler/queries/uses.h"

namespace midge::host {

void remove_dead_steps(Program& program) {
  const Uses uses(program);
  std::vector<bool> is_needed(program.buffers.size());
  const auto has_effect = [&](const ProgramStep& step) {
    if (is_control_flow(step) || step.kernel->reflection->returns_outcome) return true;
    for (size_t i = first_output(step); i < step.operands.size(); ++i) {
      const ProgramMemory& memory = step.operands[i];
      if (memory.storage == Storage::kState) return true;
      if (!memory.is_buffer()) continue;
      // What is written more than once may be read by the next turn of a loop.
      if (is_needed[memory.id] || uses.is_output(memory) || uses.writers(memory).size() > 1)
        return true;
    }
    return false;
  };

  std::vector<ProgramStep> kept;
  for (auto step = program.steps.rbegin(); step != program.steps.rend(); ++step) {
    if (!has_effect(*step)) continue;
    for (const ProgramMemory& memory : step->operands) {
      if (memory.is_buffer()) is_needed[memory.id] = true;
    }
    kept.push_back(std::move(*step));
  }
  std::reverse(kept.begin(), kept.end());
  program.steps = std::move(kept);
}

}  // namespace midge::host
