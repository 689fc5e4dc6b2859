#include "compiler/uses.h"

#include <algorithm>

#include "midge/kernels/control/control_flow.h"

namespace midge::host {

bool is_control_flow(const Call& call) { return call.is<Label>() || call.is<Jump>(); }

Uses::Uses(const Program& program) : buffers_(program.buffers.size()) {
  for (size_t id = 0; id < buffers_.size(); ++id) buffers_[id].bytes = program.buffers[id].bytes;
  for (const ProgramTensor& input : program.inputs) buffers_[input.slot.id].is_input = true;
  for (const ProgramTensor& output : program.outputs) buffers_[output.slot.id].is_output = true;
  int block = 0;
  for (size_t at = 0; at < program.calls.size(); ++at) {
    const Call& call = program.calls[at];
    blocks_.push_back(block);
    if (is_control_flow(call)) ++block;
    for (size_t i = 0; i < call.operands.size(); ++i) {
      const Slot& slot = call.operands[i];
      if (!slot.is_buffer()) continue;
      OfBuffer& buffer = buffers_[slot.id];
      (call.writes(i) ? buffer.writers : buffer.readers).push_back(at);
      if (call.writes(i) && slot.bytes != buffer.bytes) buffer.is_written_in_part = true;
    }
  }
}

std::optional<size_t> Uses::producer(const Slot& slot) const {
  if (!slot.is_buffer()) return std::nullopt;
  const OfBuffer& buffer = buffers_[slot.id];
  if (slot.bytes != buffer.bytes || buffer.writers.size() != 1 || buffer.is_written_in_part ||
      buffer.is_input) {
    return std::nullopt;
  }
  return buffer.writers.front();
}

bool Uses::is_unchanged(const Slot& slot, size_t from, size_t to) const {
  if (from > to || blocks_[from] != blocks_[to]) return false;
  if (!slot.is_buffer()) return slot.is_constant();
  const auto next = std::lower_bound(writers(slot).begin(), writers(slot).end(), from);
  return next == writers(slot).end() || *next > to;
}

}  // namespace midge::host
