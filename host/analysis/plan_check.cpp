#include "analysis/plan_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "midge/kernels/control/control_flow.h"
#include "midge/plan/planner.h"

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
    for (const Call& call : program.calls) {
      for (size_t i = 0; i < call.operands.size(); ++i) {
        if (call.operands[i].is_buffer() && !call.writes(i))
          is_scratch_[call.operands[i].id] = false;
      }
    }
    for (const ProgramTensor& output : program.outputs) is_scratch_[output.slot.id] = false;
  }

  std::optional<std::string> play() {
    for (const ProgramTensor& input : program_.inputs) write(input.slot);
    for (const ProgramTensor& input : program_.inputs) read(input.slot);
    // Each loop gets a second turn, in which it meets what the first one left.
    std::map<int, size_t> labels;
    std::vector<bool> has_jumped(program_.calls.size());
    for (at_ = 0; at_ < program_.calls.size() && !fault_; ++at_) {
      const Call& call = program_.calls[at_];
      run(call);
      if (call.is<Label>()) labels[call.label] = at_;
      if (call.is<Jump>() && labels.count(call.label) != 0 && labels[call.label] < at_ &&
          !has_jumped[at_]) {
        has_jumped[at_] = true;
        ++turn_;  // No tensor is filled across turns.
        at_ = labels[call.label];
      }
    }
    for (const ProgramTensor& output : program_.outputs) {
      read(output.slot);
      if (output.is_bounded) read(output.row_count());
    }
    return fault_;
  }

 private:
  int64_t begin(const Slot& slot) const {
    return int64_t{program_.buffers[slot.id].offset} + slot.offset;
  }
  int64_t end(const Slot& slot) const { return begin(slot) + slot.bytes; }

  bool is_unread(int buffer) const { return unread_in_turn_[buffer] == turn_; }

  void report(const Slot& slot, const char* what) {
    if (!fault_) fault_ = fmt::format("at step {}, buffer {} {}", at_, slot.id, what);
  }

  void run(const Call& call) {
    const size_t first = first_output(call);
    for (size_t i = 0; i < call.operands.size(); ++i) {
      if (!call.writes(i)) read(call.operands[i]);
      for (size_t other = 0; other < i && call.writes(i); ++other) {
        check_pair(call, other, i, i == first);
      }
    }
    for (size_t i = first; i < call.operands.size(); ++i) {
      if (call.writes(i)) write(call.operands[i]);
    }
  }

  void check_pair(const Call& call, size_t other, size_t written, bool is_first_output) {
    const Slot& input = call.operands[other];
    const Slot& output = call.operands[written];
    if (!input.is_buffer() || !output.is_buffer()) return;
    if (std::max(begin(input), begin(output)) >= std::min(end(input), end(output))) return;
    // An operator may work within one buffer, as MIRROR_PAD does. No plan has a say in that.
    if (input.id == output.id && call.kernel->output_lead == nullptr) return;
    const auto lead_of = is_first_output ? call.kernel->output_lead : nullptr;
    const int32_t lead =
        lead_of != nullptr ? lead_of(call.raw_params(), static_cast<int>(other)) : kNoOverlap;
    if (lead == kNoOverlap || begin(output) + lead > begin(input)) {
      report(output, "overlaps another operand by more than its kernel allows");
    }
  }

  void read(const Slot& slot) {
    if (!slot.is_buffer()) return;
    check_bounds(slot);
    if (lost_[slot.id].any_within(begin(slot), end(slot)))
      report(slot, "is read after it was overwritten");
    unread_in_turn_[slot.id] = 0;
    lost_unread_[slot.id] = {};
  }

  void write(const Slot& slot) {
    if (!slot.is_buffer()) return;
    check_bounds(slot);
    // A step may fill only some of its bytes, and count on the rest from an earlier step. Line
    // buffers are the exception: they may be given rows that no window reaches.
    const bool continues =
        is_unread(slot.id) && !is_scratch_[slot.id] && program_.buffers[slot.id].workspace < 0;
    lost_[slot.id].take(begin(slot), end(slot));
    if (!lost_unread_[slot.id].take(begin(slot), end(slot)).empty() && continues) {
      report(slot, "was overwritten between two steps that fill it");
    }
    for (const Marks::Piece& piece : owners_.take(begin(slot), end(slot))) {
      if (piece.buffer == slot.id) continue;
      lost_[piece.buffer].put(piece);
      if (is_unread(piece.buffer)) lost_unread_[piece.buffer].put(piece);
    }
    owners_.put({begin(slot), end(slot), slot.id});
    unread_in_turn_[slot.id] = turn_;
  }

  void check_bounds(const Slot& slot) {
    if (slot.offset + slot.bytes > program_.buffers[slot.id].bytes)
      report(slot, "is used past its end");
    if (program_.buffers[slot.id].offset % kBufferAlignment != 0) report(slot, "is misaligned");
    if (end(slot) > program_.arena_bytes) report(slot, "lies outside the arena");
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

}  // namespace

std::optional<std::string> find_plan_fault(const Program& program) {
  return Player(program).play();
}

}  // namespace midge::host
