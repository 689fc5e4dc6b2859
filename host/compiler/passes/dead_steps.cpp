#include <algorithm>

#include "compiler/passes/passes.h"
#include "compiler/uses.h"

namespace midge::host {

void remove_dead_steps(Program& program) {
  const Uses uses(program);
  std::vector<bool> is_needed(program.buffers.size());
  const auto has_effect = [&](const Call& call) {
    if (is_control_flow(call) || call.kernel->reflection->returns_outcome) return true;
    for (size_t i = first_output(call); i < call.operands.size(); ++i) {
      const Slot& slot = call.operands[i];
      if (slot.storage == Storage::kState) return true;
      if (!slot.is_buffer()) continue;
      // What is written more than once may be read by the next turn of a loop.
      if (is_needed[slot.id] || uses.is_output(slot) || uses.writers(slot).size() > 1) return true;
    }
    return false;
  };

  std::vector<Call> kept;
  for (auto call = program.calls.rbegin(); call != program.calls.rend(); ++call) {
    if (!has_effect(*call)) continue;
    for (const Slot& slot : call->operands) {
      if (slot.is_buffer()) is_needed[slot.id] = true;
    }
    kept.push_back(std::move(*call));
  }
  std::reverse(kept.begin(), kept.end());
  program.calls = std::move(kept);
}

}  // namespace midge::host
