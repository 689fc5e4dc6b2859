#include "compiler/memory/lifetimes.h"

#include <algorithm>
#include <map>

#include "compiler/queries/uses.h"
#include "midge/kernels/control/control_flow.h"
#include "program/listener.h"

namespace midge::host {
namespace {

bool is_in(const ProgramMemory& memory, int buffer) {
  return memory.is_buffer() && memory.id == buffer;
}

// What one step asks of the lead between the buffers of two of its operands.
int64_t lead_within(const ProgramStep& step, size_t read, size_t written) {
  const ProgramMemory& input = step.operands[read];
  const ProgramMemory& output = step.operands[written];
  const bool may_overlap = written == first_output(step) && step.kernel->output_lead != nullptr;
  const int32_t own = may_overlap
                          ? step.kernel->output_lead(step.raw_params(), static_cast<int>(read))
                          : kNoOverlap;
  return (own == kNoOverlap ? int64_t{output.bytes} : own) + output.offset - input.offset;
}

int64_t shared_bytes(uint32_t input_bytes, uint32_t output_bytes, int64_t lead) {
  const int64_t past_lead = planned_size(output_bytes) - round_up<int64_t>(lead, kBufferAlignment);
  return std::clamp<int64_t>(past_lead, 0, planned_size(input_bytes));
}

class LifetimeFinder {
 public:
  explicit LifetimeFinder(const Program& program)
      : program_(program), buffers_(program.buffers.size()) {
    for (size_t id = 0; id < buffers_.size(); ++id) buffers_[id].bytes = program.buffers[id].bytes;
  }

  std::vector<Buffer> run() {
    for (const ProgramTensor& input : program_.inputs) touch(input.memory);
    if (program_.listener) touch(program_.listener->scratch);
    const ProgramStep* const end = program_.steps.data() + program_.steps.size();
    for (const ProgramStep* begin = program_.steps.data(); begin != end;) {
      const ProgramStep* next = begin + 1;
      while (next != end && begin->pipeline != 0 && next->pipeline == begin->pipeline) ++next;
      add_moment(begin, next);
      begin = next;
    }
    ++now_;
    for (const ProgramTensor& output : program_.outputs) touch(output.memory);
    return std::move(buffers_);
  }

 private:
  struct LabelPlace {
    const ProgramStep* step;
    int32_t moment;
  };

  Buffer& planned_buffer(const ProgramMemory& memory) {
    const int workspace = program_.buffers[memory.id].workspace;
    return buffers_[workspace >= 0 ? workspace : memory.id];
  }

  void touch(const ProgramMemory& memory) {
    if (!memory.is_buffer()) return;
    Buffer& buffer = planned_buffer(memory);
    buffer.first = std::min(buffer.first, now_);
    buffer.last = now_;
    buffer.heir = kNoBuffer;
  }

  void add_moment(const ProgramStep* begin, const ProgramStep* end) {
    ++now_;
    std::set<int> older;
    std::set<int> newer;
    for (const ProgramStep* step = begin; step != end; ++step) {
      for (const ProgramMemory& memory : step->operands) {
        touch(memory);
        if (!memory.is_buffer() || program_.buffers[memory.id].workspace >= 0) continue;
        (buffers_[memory.id].first < now_ ? older : newer).insert(memory.id);
      }
    }
    for (const int input : older) {
      const Heir heir = best_heir(begin, end, input, newer, buffers_);
      buffers_[input].heir = heir.buffer;
      buffers_[input].lead = heir.lead;
    }

    if (begin->is<Label>()) labels_[begin->label] = {begin, now_};
    if (begin->is<Jump>() && labels_.count(begin->label) != 0)
      close_loop(labels_[begin->label], end);
  }

  // What a loop takes from before it has to last through every turn.
  void close_loop(const LabelPlace& top, const ProgramStep* end) {
    for (const ProgramStep* step = top.step; step != end; ++step) {
      for (const ProgramMemory& memory : step->operands) {
        if (memory.is_buffer() && planned_buffer(memory).first < top.moment) touch(memory);
      }
    }
  }

  const Program& program_;
  std::vector<Buffer> buffers_;
  std::map<int, LabelPlace> labels_;
  int32_t now_ = 0;
};

}  // namespace

std::vector<Buffer> find_lifetimes(const Program& program) { return LifetimeFinder(program).run(); }

Heir best_heir(const ProgramStep* begin, const ProgramStep* end, int input,
               const std::set<int>& outputs, const std::vector<Buffer>& buffers) {
  std::map<int, int64_t> leads;
  for (const int output : outputs) leads[output] = 0;
  int64_t lowest_later_read = kMaxBytes;
  while (end != begin) {
    const ProgramStep& step = *--end;
    const std::vector<ProgramMemory>& operands = step.operands;
    for (size_t written = first_output(step); written < operands.size(); ++written) {
      const ProgramMemory& output = operands[written];
      if (is_in(output, input)) return {};
      const auto known = output.is_buffer() ? leads.find(output.id) : leads.end();
      if (known == leads.end()) continue;
      int64_t& lead = known->second;
      lead = std::max(lead, int64_t{output.offset} + output.bytes - lowest_later_read);
      for (size_t read = 0; read < written; ++read) {
        if (is_in(operands[read], input)) lead = std::max(lead, lead_within(step, read, written));
      }
    }
    for (const ProgramMemory& memory : operands) {
      if (is_in(memory, input))
        lowest_later_read = std::min<int64_t>(lowest_later_read, memory.offset);
    }
  }

  Heir best;
  for (const auto& [output, lead] : leads) {
    const int64_t shared = shared_bytes(buffers[input].bytes, buffers[output].bytes, lead);
    if (shared > best.shared_bytes) best = {output, static_cast<uint32_t>(lead), shared};
  }
  return best;
}

std::vector<int64_t> needs_by_moment(const Program& program, const std::vector<Buffer>& lifetimes) {
  std::vector<int64_t> needs(program.steps.size() + 3);
  std::map<int32_t, int64_t> shared_with;
  for (const Buffer& buffer : lifetimes) {
    if (!buffer.is_used()) continue;
    needs[buffer.first] += planned_size(buffer.bytes);
    needs[buffer.last + 1] -= planned_size(buffer.bytes);
    if (buffer.heir != kNoBuffer) {
      shared_with[buffer.heir] +=
          shared_bytes(buffer.bytes, lifetimes[buffer.heir].bytes, buffer.lead);
    }
  }
  for (size_t moment = 1; moment < needs.size(); ++moment) needs[moment] += needs[moment - 1];
  for (const auto& [heir, shared] : shared_with) {
    needs[lifetimes[heir].first] -= std::min(shared, planned_size(lifetimes[heir].bytes));
  }
  needs.pop_back();
  return needs;
}

}  // namespace midge::host
