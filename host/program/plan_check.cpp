#include "program/plan_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "midge/kernels/control/control_flow.h"
#include "midge/kernels/movement/copy.h"
#include "midge/plan/planner.h"
#include "program/listener.h"

namespace midge::host {
namespace {

// Disjoint ranges of addresses, each marked with a buffer.
class Marks {
 public:
  struct Piece {
    int64_t begin;
    int64_t end;
    int buffer;
  };

  bool any_within(int64_t begin, int64_t end) const {
    const auto next = by_end_.upper_bound(begin);
    return begin < end && next != by_end_.end() && next->second.begin < end;
  }

  // Removes and returns the marks within a range.
  std::vector<Piece> take(int64_t begin, int64_t end) {
    std::vector<Piece> taken;
    while (any_within(begin, end)) {
      const auto next = by_end_.upper_bound(begin);
      const Piece piece = next->second;
      by_end_.erase(next);
      put({piece.begin, begin, piece.buffer});
      put({end, piece.end, piece.buffer});
      taken.push_back({std::max(piece.begin, begin), std::min(piece.end, end), piece.buffer});
    }
    return taken;
  }

  void put(Piece piece) {
    if (piece.begin < piece.end) by_end_[piece.end] = piece;
  }

 private:
  std::map<int64_t, Piece> by_end_;
};

class Player {
 public:
  explicit Player(const Program& program)
      : program_(program),
        lost_(program.buffers.size()),
        lost_unread_(program.buffers.size()),
        unread_in_turn_(program.buffers.size()),
        is_scratch_(program.buffers.size(), true) {
    for (const ProgramStep& step : program.steps) {
      for (size_t i = 0; i < step.operands.size(); ++i) {
        if (step.operands[i].is_buffer() && !step.writes(i))
          is_scratch_[step.operands[i].id] = false;
      }
    }
    for (const ProgramTensor& output : program.outputs) is_scratch_[output.memory.id] = false;
  }

  std::optional<std::string> play() {
    for (const ProgramTensor& input : program_.inputs) write(input.memory);
    if (program_.listener) write(program_.listener->scratch);
    for (const ProgramTensor& input : program_.inputs) read(input.memory);
    // Each loop gets a second turn, in which it meets what the first one left.
    std::map<int, size_t> labels;
    std::vector<bool> has_jumped(program_.steps.size());
    for (at_ = 0; at_ < program_.steps.size() && !fault_; ++at_) {
      const ProgramStep& step = program_.steps[at_];
      run(step);
      if (step.is<Label>()) labels[step.label] = at_;
      if (step.is<Jump>() && labels.count(step.label) != 0 && labels[step.label] < at_ &&
          !has_jumped[at_]) {
        has_jumped[at_] = true;
        ++turn_;  // No tensor is filled across turns.
        at_ = labels[step.label];
      }
    }
    for (const ProgramTensor& output : program_.outputs) {
      read(output.memory);
      if (output.is_bounded) read(output.row_count());
    }
    return fault_;
  }

 private:
  int64_t begin(const ProgramMemory& memory) const {
    return int64_t{program_.buffers[memory.id].offset} + memory.offset;
  }
  int64_t end(const ProgramMemory& memory) const { return begin(memory) + memory.bytes; }

  bool is_unread(int buffer) const { return unread_in_turn_[buffer] == turn_; }

  void report(const ProgramMemory& memory, const char* what) {
    const char* kind = memory.is_buffer() ? "buffer" : "state";
    if (!fault_) fault_ = fmt::format("at step {}, {} {} {}", at_, kind, memory.id, what);
  }

  void run(const ProgramStep& step) {
    const size_t first = first_output(step);
    for (size_t i = 0; i < step.operands.size(); ++i) {
      if (!step.writes(i)) read(step.operands[i]);
      if (step.operands[i].storage == Storage::kState) check_state(step, i, i == first);
      for (size_t other = 0; other < i && step.writes(i); ++other) {
        check_pair(step, other, i, i == first);
      }
    }
    for (size_t i = first; i < step.operands.size(); ++i) {
      if (step.writes(i)) write(step.operands[i]);
    }
  }

  void check_pair(const ProgramStep& step, size_t other, size_t written, bool is_first_output) {
    const ProgramMemory& input = step.operands[other];
    const ProgramMemory& output = step.operands[written];
    if (!input.is_buffer() || !output.is_buffer()) return;
    if (std::max(begin(input), begin(output)) >= std::min(end(input), end(output))) return;
    // An operator may work within one buffer, as MIRROR_PAD does. No plan has a say in that.
    if (input.id == output.id && step.kernel->output_lead == nullptr) return;
    const auto lead_of = is_first_output ? step.kernel->output_lead : nullptr;
    const int32_t lead =
        lead_of != nullptr ? lead_of(step.raw_params(), static_cast<int>(other)) : kNoOverlap;
    if (lead == kNoOverlap || begin(output) + lead > begin(input)) {
      report(output, "overlaps another operand by more than its kernel allows");
    }
  }

  // Steps that work within a variable are held to their kernels' leads, as those in buffers are.
  void check_state(const ProgramStep& step, size_t operand, bool is_first_output) {
    const ProgramMemory& memory = step.operands[operand];
    if (memory.offset + memory.bytes > program_.states[memory.id].bytes)
      report(memory, "is used past its end");
    // A Copy moves its bytes in whichever direction is safe.
    if (!is_first_output || step.is<Copy>()) return;
    for (size_t i = 0; i < operand; ++i) {
      const ProgramMemory& input = step.operands[i];
      if (input.storage != Storage::kState || input.id != memory.id ||
          std::max(input.offset, memory.offset) >=
              std::min(input.offset + input.bytes, memory.offset + memory.bytes)) {
        continue;
      }
      const auto lead_of = step.kernel->output_lead;
      const int32_t lead =
          lead_of != nullptr ? lead_of(step.raw_params(), static_cast<int>(i)) : kNoOverlap;
      if (lead == kNoOverlap || memory.offset + lead > input.offset)
        report(memory, "overlaps another operand by more than its kernel allows");
    }
  }

  void read(const ProgramMemory& memory) {
    if (!memory.is_buffer()) return;
    check_bounds(memory);
    if (lost_[memory.id].any_within(begin(memory), end(memory)))
      report(memory, "is read after it was overwritten");
    unread_in_turn_[memory.id] = 0;
    lost_unread_[memory.id] = {};
  }

  void write(const ProgramMemory& memory) {
    if (!memory.is_buffer()) return;
    check_bounds(memory);
    // A step may fill only some of its bytes, and count on the rest from an earlier step. Line
    // buffers are the exception: they may be given rows that no window reaches.
    const bool continues = is_unread(memory.id) && !is_scratch_[memory.id] &&
                           program_.buffers[memory.id].workspace < 0;
    lost_[memory.id].take(begin(memory), end(memory));
    if (!lost_unread_[memory.id].take(begin(memory), end(memory)).empty() && continues) {
      report(memory, "was overwritten between two steps that fill it");
    }
    for (const Marks::Piece& piece : owners_.take(begin(memory), end(memory))) {
      if (piece.buffer == memory.id) continue;
      lost_[piece.buffer].put(piece);
      if (is_unread(piece.buffer)) lost_unread_[piece.buffer].put(piece);
    }
    owners_.put({begin(memory), end(memory), memory.id});
    unread_in_turn_[memory.id] = turn_;
  }

  void check_bounds(const ProgramMemory& memory) {
    if (memory.offset + memory.bytes > program_.buffers[memory.id].bytes)
      report(memory, "is used past its end");
    if (program_.buffers[memory.id].offset % kBufferAlignment != 0) report(memory, "is misaligned");
    if (end(memory) > program_.arena_bytes) report(memory, "lies outside the arena");
    if (program_.regions.empty() || memory.bytes == 0) return;
    const ProgramRegion& region =
        program_.regions[program_.region_at(program_.buffers[memory.id].offset)];
    if (end(memory) > region.end()) report(memory, "runs past the end of its region");
  }

  const Program& program_;
  Marks owners_;
  std::vector<Marks> lost_;
  std::vector<Marks> lost_unread_;   // Not what a loop's earlier turn had finished with.
  std::vector<int> unread_in_turn_;  // In which it was last written, or 0 if it was read since.
  std::vector<bool> is_scratch_;
  size_t at_ = 0;
  int turn_ = 1;
  std::optional<std::string> fault_;
};

// The rows are taken in order, by one pipeline that never holds all of them. Until that has ended,
// a frame can be dropped, so nothing may have happened that a new frame does not undo.
std::optional<std::string> find_stream_fault(const Program& program) {
  const ProgramStream& stream = *program.stream;
  const auto first = std::find_if(program.steps.begin(), program.steps.end(), takes_rows);
  if (first == program.steps.end() || first->pipeline == 0) return "no pipeline takes the rows";
  if (program.buffers[first->operands.back().id].bytes >= program.inputs[stream.input].bytes)
    return "the streamed input exists whole";
  uint32_t taken = 0;
  for (auto step = program.steps.begin(); step != program.steps.end(); ++step) {
    const bool is_early = step < first || step->pipeline == first->pipeline;
    if (is_early && (writes_state(*step) || step->kernel->reflection->returns_outcome))
      return "a step changes the state, jumps or can fail before the frame is complete";
    if (!takes_rows(*step)) continue;
    const ProgramMemory& row = step->operands[0];
    if (!is_early || row.offset != taken || row.bytes != stream.row_bytes ||
        taken / stream.row_bytes >= static_cast<uint32_t>(stream.rows)) {
      return "a row is taken out of turn";
    }
    taken += row.bytes;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_plan_fault(const Program& program) {
  uint32_t start = 0;
  for (const ProgramRegion& region : program.regions) {
    if (region.start != start || start % kBufferAlignment != 0 || !region.fits())
      return fmt::format("region {} is out of place or over its limit", region.name);
    start = region.end();
  }
  if (program.stream) {
    if (std::optional<std::string> fault = find_stream_fault(program)) return fault;
  }
  return Player(program).play();
}

}  // namespace midge::host
