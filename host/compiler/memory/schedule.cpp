// A beam search over the orders of up to 64 successive steps at a time. A partial order is known
// by the set of steps done, which fixes what is alive, so only the lowest peak for each set is
// kept.
#include "compiler/memory/schedule.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "compiler/memory/lifetimes.h"
#include "compiler/uses.h"

namespace midge::host {
namespace {

using StepSet = uint64_t;
constexpr size_t kBlockSteps = 64;
constexpr size_t kBeamWidth = 24;

StepSet only(size_t step) { return StepSet{1} << step; }

class BlockSearch {
 public:
  // The block is the calls in [begin, end); call i runs at moment i + 1.
  BlockSearch(const Program& program, const std::vector<Buffer>& lifetimes, size_t begin,
              size_t end)
      : steps_(end - begin) {
    std::map<std::pair<Storage, int>, size_t> known;
    StepSet checks = 0;
    for (size_t step = 0; step < steps_.size(); ++step) {
      const Call& call = program.calls[begin + step];
      // A step that can fail may be what keeps a later one from dividing by zero.
      steps_[step].after = checks;
      if (call.kernel->reflection->returns_outcome) checks |= only(step);
      for (size_t i = 0; i < call.operands.size(); ++i) {
        const Slot& slot = call.operands[i];
        if (slot.is_absent() || slot.is_constant()) continue;
        const auto [entry, is_new] =
            known.emplace(std::pair(slot.storage, slot.id), values_.size());
        if (is_new) values_.push_back(describe(slot, lifetimes, begin, end));
        add_use(step, entry->second, call, i, lifetimes);
      }
    }
  }

  // Positions within the block, or nothing if no order beats the present one.
  std::vector<uint8_t> run() const {
    Partial present;
    for (size_t step = 0; step < steps_.size(); ++step) present = extend(present, step);
    std::vector<Partial> beam(1);
    for (size_t level = 0; level < steps_.size(); ++level) beam = widen(beam);
    return beam.front().peak < present.peak ? beam.front().order : std::vector<uint8_t>();
  }

 private:
  struct Value {
    int64_t bytes = 0;
    bool starts_here = false;
    bool ends_here = false;
    StepSet users = 0;
    StepSet writers = 0;
  };
  struct Use {
    size_t value;
    int64_t shared_bytes;  // With the step's output, if this is its last use.
  };
  struct StepFacts {
    StepSet after = 0;
    std::vector<Use> uses;
  };
  // Bytes are counted from what was alive before the block.
  struct Partial {
    StepSet done = 0;
    int64_t peak = INT64_MIN;
    int64_t alive = 0;
    std::vector<uint8_t> order;
  };

  static Value describe(const Slot& slot, const std::vector<Buffer>& lifetimes, size_t begin,
                        size_t end) {
    if (!slot.is_buffer()) return {};
    const Buffer& buffer = lifetimes[slot.id];
    return {planned_size(buffer.bytes), static_cast<size_t>(buffer.first) > begin,
            static_cast<size_t>(buffer.last) <= end};
  }

  void add_use(size_t step, size_t index, const Call& call, size_t operand,
               const std::vector<Buffer>& lifetimes) {
    Value& value = values_[index];
    const bool writes = call.writes(operand);
    steps_[step].after |= (writes ? value.users : value.writers) & ~only(step);
    if (writes) value.writers |= only(step);
    if ((value.users & only(step)) != 0) return;
    value.users |= only(step);

    int64_t shared = 0;
    const size_t output = first_output(call);
    const Slot& slot = call.operands[operand];
    if (!writes && slot.is_buffer() && output < call.operands.size() &&
        call.operands[output].is_buffer()) {
      const int heir = call.operands[output].id;
      shared = shared_bytes(lifetimes[slot.id].bytes, lifetimes[heir].bytes,
                            lead_between(&call, &call + 1, slot.id, heir));
    }
    steps_[step].uses.push_back({index, shared});
  }

  Partial extend(const Partial& from, size_t step) const {
    Partial next = from;
    next.done |= only(step);
    next.order.push_back(static_cast<uint8_t>(step));
    int64_t made = 0;
    int64_t freed = 0;
    int64_t shared = 0;
    for (const Use& use : steps_[step].uses) {
      const Value& value = values_[use.value];
      if (value.starts_here && (value.users & from.done) == 0) made += value.bytes;
      if (!value.ends_here || (value.users & ~next.done) != 0) continue;
      freed += value.bytes;
      shared = std::max(shared, use.shared_bytes);
    }
    next.peak = std::max(from.peak, from.alive + made - std::min(shared, made));
    next.alive = from.alive + made - freed;
    return next;
  }

  std::vector<Partial> widen(const std::vector<Partial>& beam) const {
    std::map<StepSet, Partial> best_by_set;
    for (const Partial& from : beam) {
      for (size_t step = 0; step < steps_.size(); ++step) {
        if ((from.done & only(step)) != 0 || (steps_[step].after & ~from.done) != 0) continue;
        Partial next = extend(from, step);
        const auto [entry, is_new] = best_by_set.try_emplace(next.done);
        if (is_new || next.peak < entry->second.peak) entry->second = std::move(next);
      }
    }
    std::vector<Partial> wider;
    wider.reserve(best_by_set.size());
    for (auto& entry : best_by_set) wider.push_back(std::move(entry.second));
    std::sort(wider.begin(), wider.end(), [](const Partial& a, const Partial& b) {
      return std::tie(a.peak, a.alive, a.done) < std::tie(b.peak, b.alive, b.done);
    });
    wider.resize(std::min(wider.size(), kBeamWidth));
    return wider;
  }

  std::vector<StepFacts> steps_;
  std::vector<Value> values_;
};

}  // namespace

bool order_for_low_peak(Program& program) {
  const std::vector<Buffer> lifetimes = find_lifetimes(program);
  std::vector<Call>& calls = program.calls;
  bool moved = false;
  for (size_t begin = 0; begin < calls.size();) {
    size_t end = begin;
    while (end < calls.size() && end - begin < kBlockSteps && !is_control_flow(calls[end])) ++end;
    std::vector<Call> reordered;
    for (const uint8_t step : BlockSearch(program, lifetimes, begin, end).run())
      reordered.push_back(calls[begin + step]);
    std::move(reordered.begin(), reordered.end(), calls.begin() + static_cast<ptrdiff_t>(begin));
    moved = moved || !reordered.empty();
    begin = std::max(end, begin + 1);
  }
  return moved;
}

}  // namespace midge::host
