// A beam search over the orders of up to 64 successive steps at a time. A partial order is known
// by the set of steps done, which fixes what is alive, so only the lowest peak for each set is
// kept.
#include "compiler/memory/schedule.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "compiler/memory/lifetimes.h"
#include "compiler/queries/uses.h"

namespace midge::host {
namespace {

using StepSet = uint64_t;
constexpr size_t kBlockSteps = 64;
constexpr size_t kBeamWidth = 24;
using Order = std::array<uint8_t, kBlockSteps>;  // Positions within a block.

StepSet only(size_t at) { return StepSet{1} << at; }

class BlockSearch {
 public:
  // The block is the steps in [begin, end); step i runs at moment i + 1.
  BlockSearch(const Program& program, const std::vector<Buffer>& lifetimes, size_t begin,
              size_t end)
      : steps_(end - begin) {
    std::map<std::pair<Storage, int>, size_t> known;
    StepSet checks = 0;
    for (size_t at = 0; at < steps_.size(); ++at) {
      const ProgramStep& step = program.steps[begin + at];
      // A step that can fail may be what keeps a later one from dividing by zero.
      steps_[at].after = checks;
      if (step.kernel->reflection->returns_outcome) checks |= only(at);
      for (size_t i = 0; i < step.operands.size(); ++i) {
        const ProgramMemory& memory = step.operands[i];
        if (memory.is_absent() || memory.is_constant()) continue;
        const auto [entry, is_new] =
            known.emplace(std::pair(memory.storage, memory.id), values_.size());
        if (is_new) values_.push_back(describe(memory, lifetimes, begin, end));
        add_use(at, entry->second, step, i, lifetimes);
      }
    }
  }

  // Nothing if no order beats the present one.
  std::optional<Order> run() const {
    Partial present;
    for (size_t at = 0; at < steps_.size(); ++at) present = extend(present, at);
    std::vector<Partial> beam(1);
    for (size_t level = 0; level < steps_.size(); ++level) beam = widen(beam);
    return beam.front().peak < present.peak ? std::optional(beam.front().order) : std::nullopt;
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
    size_t length = 0;
    Order order = {};
  };

  static Value describe(const ProgramMemory& memory, const std::vector<Buffer>& lifetimes,
                        size_t begin, size_t end) {
    if (!memory.is_buffer()) return {};
    const Buffer& buffer = lifetimes[memory.id];
    return {planned_size(buffer.bytes), static_cast<size_t>(buffer.first) > begin,
            static_cast<size_t>(buffer.last) <= end};
  }

  void add_use(size_t at, size_t index, const ProgramStep& step, size_t operand,
               const std::vector<Buffer>& lifetimes) {
    Value& value = values_[index];
    const bool writes = step.writes(operand);
    steps_[at].after |= (writes ? value.users : value.writers) & ~only(at);
    if (writes) value.writers |= only(at);
    if ((value.users & only(at)) != 0) return;
    value.users |= only(at);

    int64_t shared = 0;
    const size_t output = first_output(step);
    const ProgramMemory& memory = step.operands[operand];
    if (!writes && memory.is_buffer() && output < step.operands.size() &&
        step.operands[output].is_buffer()) {
      shared = best_heir(&step, &step + 1, memory.id, {step.operands[output].id}, lifetimes)
                   .shared_bytes;
    }
    steps_[at].uses.push_back({index, shared});
  }

  Partial extend(const Partial& from, size_t at) const {
    Partial next = from;
    next.done |= only(at);
    next.order[next.length++] = static_cast<uint8_t>(at);
    int64_t made = 0;
    int64_t freed = 0;
    int64_t shared = 0;
    for (const Use& use : steps_[at].uses) {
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
    std::vector<Partial> all;
    for (const Partial& from : beam) {
      for (size_t at = 0; at < steps_.size(); ++at) {
        if ((from.done & only(at)) == 0 && (steps_[at].after & ~from.done) == 0)
          all.push_back(extend(from, at));
      }
    }
    // A heap, since only the first few of many are wanted.
    std::vector<const Partial*> heap;
    heap.reserve(all.size());
    for (const Partial& partial : all) heap.push_back(&partial);
    const auto is_worse = [](const Partial* a, const Partial* b) {
      return std::tie(a->peak, a->alive, a->done, a) > std::tie(b->peak, b->alive, b->done, b);
    };
    std::make_heap(heap.begin(), heap.end(), is_worse);
    std::vector<Partial> wider;
    for (; !heap.empty() && wider.size() < kBeamWidth; heap.pop_back()) {
      std::pop_heap(heap.begin(), heap.end(), is_worse);
      const Partial& best = *heap.back();
      const auto has_same_steps = [&](const Partial& kept) { return kept.done == best.done; };
      if (std::none_of(wider.begin(), wider.end(), has_same_steps)) wider.push_back(best);
    }
    return wider;
  }

  std::vector<StepFacts> steps_;
  std::vector<Value> values_;
};

}  // namespace

std::optional<Program> ordered_for_low_peak(const Program& program) {
  const std::vector<Buffer> lifetimes = find_lifetimes(program);
  const std::vector<ProgramStep>& steps = program.steps;
  std::optional<Program> reordered;
  for (size_t begin = 0; begin < steps.size();) {
    size_t end = begin;
    while (end < steps.size() && end - begin < kBlockSteps && !is_control_flow(steps[end])) ++end;
    if (const std::optional<Order> order = BlockSearch(program, lifetimes, begin, end).run()) {
      if (!reordered) reordered = program;
      for (size_t i = 0; i < end - begin; ++i)
        reordered->steps[begin + i] = steps[begin + (*order)[i]];
    }
    begin = std::max(end, begin + 1);
  }
  return reordered;
}

}  // namespace midge::host
