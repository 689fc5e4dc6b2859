// Starts from the device's own plan, then tries other orders of placement until one meets the
// lower bound or a fixed budget is spent. The same program always gets the same plan.
#include "compiler/memory/plan.h"

#include <algorithm>
#include <random>

#include "compiler/memory/lifetimes.h"
#include "load/arena.h"
#include "midge/kernels/npu/ethos_u.h"

namespace midge::host {
namespace {

// In comparisons of two buffers.
constexpr int64_t kSearchBudget = 8'000'000;
constexpr int64_t kMostTries = 4000;

std::vector<Buffer> planned_lifetimes(const Program& program) {
  std::vector<Buffer> buffers = find_lifetimes(program);
  if (uses_npu(program)) pad_to_cache_lines({buffers.data(), buffers.size()});
  return buffers;
}

class PlacementSearch {
 public:
  PlacementSearch(const Program& program, const std::vector<Buffer>& lifetimes)
      : best_(lifetimes), trial_(lifetimes) {
    std::vector<int32_t> workspace(best_.size());
    best_size_ = plan_buffers({best_.data(), best_.size()}, {workspace.data(), workspace.size()});
    const std::vector<int64_t> needs = needs_by_moment(program, trial_);
    lower_bound_ = *std::max_element(needs.begin(), needs.end());
    for (size_t id = 0; id < trial_.size(); ++id) {
      if (trial_[id].is_used()) order_.push_back(static_cast<int32_t>(id));
    }
  }

  void run() {
    const auto count = static_cast<int64_t>(order_.size());
    const int64_t tries = count < 2 ? 0 : std::min(kMostTries, kSearchBudget / (count * count));
    // The latest first suits a chain of overlaps, in which each heir lies below its input.
    std::stable_sort(order_.begin(), order_.end(),
                     [this](int32_t a, int32_t b) { return trial_[a].first > trial_[b].first; });
    climb(tries / 2);
    std::stable_sort(order_.begin(), order_.end(),
                     [this](int32_t a, int32_t b) { return trial_[a].bytes > trial_[b].bytes; });
    climb(tries / 2);
  }

  const std::vector<Buffer>& best() const { return best_; }
  int64_t best_size() const { return best_size_; }

 private:
  // Moves one buffer in the order at a time, and keeps each move that is no worse.
  void climb(int64_t tries) {
    std::vector<int32_t> order = order_;
    int64_t size = INT64_MAX;
    for (int64_t turn = 0; turn < tries && best_size_ > lower_bound_; ++turn) {
      std::vector<int32_t> moved = order;
      if (turn > 0) {
        const auto from = moved.begin() + static_cast<ptrdiff_t>(random_() % moved.size());
        const int32_t id = *from;
        moved.erase(from);
        moved.insert(moved.begin() + static_cast<ptrdiff_t>(random_() % (moved.size() + 1)), id);
      }
      // The first of two equal plans is kept, and compilers differ in their order of arguments.
      const int64_t both_ways = place(moved, true);
      const int64_t new_size = std::min(both_ways, place(moved, false));
      if (new_size > size) continue;
      size = new_size;
      order = std::move(moved);
    }
  }

  int64_t place(std::vector<int32_t> order, bool may_grow_down) {
    const int64_t size = plan_buffers_in_order({trial_.data(), trial_.size()},
                                               {order.data(), order.size()}, may_grow_down);
    if (size < best_size_) {
      best_size_ = size;
      best_ = trial_;
    }
    return size;
  }

  std::vector<Buffer> best_;
  std::vector<Buffer> trial_;
  std::vector<int32_t> order_;
  int64_t best_size_;
  int64_t lower_bound_;
  std::mt19937 random_;  // The standard fixes its sequence.
};

}  // namespace

bool uses_npu(const Program& program) {
  return std::any_of(program.steps.begin(), program.steps.end(),
                     [](const ProgramStep& step) { return step.is<EthosU>(); });
}

std::vector<uint32_t> state_offsets(const Program& program) {
  std::vector<uint32_t> offsets = {0};
  for (const StatePiece& piece : program.states)
    offsets.push_back(offsets.back() + round_up(piece.bytes, 8));
  offsets.back() = round_up(offsets.back(), kBufferAlignment);
  return offsets;
}

int64_t place_buffers(const Program& program, std::vector<Buffer>& lifetimes) {
  PlacementSearch search(program, lifetimes);
  search.run();
  lifetimes = search.best();
  return search.best_size();
}

void adopt_offsets(Program& program, const std::vector<Buffer>& placed, int64_t block_bytes) {
  const int64_t size = block_bytes + state_offsets(program).back();
  if (size > kMaxBytes) throw arena_past_limit();
  for (size_t id = 0; id < program.buffers.size(); ++id) {
    ProgramBuffer& buffer = program.buffers[id];
    const size_t planned = buffer.workspace >= 0 ? buffer.workspace : id;
    buffer.offset = placed[planned].offset + buffer.offset_in_workspace;
  }
  program.arena_bytes = static_cast<uint32_t>(size);
}

void plan_memory(Program& program) {
  std::vector<Buffer> buffers = planned_lifetimes(program);
  const int64_t slack = uses_npu(program) ? kNpuCacheLine - kBufferAlignment : 0;
  const int64_t bytes = place_buffers(program, buffers);
  adopt_offsets(program, buffers, slack + bytes);
}

}  // namespace midge::host
