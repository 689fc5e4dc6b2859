#include "session/threads.h"

#include <algorithm>
#include <new>

#include "session/thread_pool.h"

namespace midge::host {
namespace {

// These two are multiples of the shortest step that is shared.
constexpr int64_t kWorkToRepayWaking = 50;
// Several parts for each thread even out cores of unequal speed, but a part that changes hands
// takes its data from one cache to another.
constexpr int64_t kWorkInAnExtraPart = 100;
constexpr int64_t kMostPartsEach = 8;
static_assert(Threads::kMost * kMostPartsEach <= ThreadPool::kMostParts);

Part part_of(const Division& division, int index, int parts) {
  const int64_t grains = divide_up(division.pieces, division.grain);
  const auto start_of = [&](int at) {
    return static_cast<int32_t>(
        std::min<int64_t>(grains * at / parts * division.grain, division.pieces));
  };
  return {start_of(index), start_of(index + 1) - start_of(index)};
}

}  // namespace

Threads::Threads(int count, int64_t least_cycles)
    : count_(std::min(count, kMost)), least_cycles_(least_cycles), scratch_(count_) {}

Threads::~Threads() = default;

const KernelInfo& Threads::share(const KernelInfo& kernel, const void* params) {
  const Division division = kernel.divided->division(params);
  if (parts_of(division) < 2) return kernel;
  // The loader is built without exceptions. A step that cannot be shared still runs.
  try {
    reserve_scratch(division.scratch_bytes);
    if (!pool_) {
      shared_cycles_ += division.cycles;
      if (shared_cycles_ / kWorkToRepayWaking >= least_cycles_) {
        pool_ = std::make_unique<ThreadPool>(count_);
      }
    }
    SharedKernel shared = {kernel, &kernel, this};
    shared.run = &run_step;
    shared.output_lead = nullptr;
    return kernels_.try_emplace(&kernel, shared).first->second;
  } catch (const std::bad_alloc&) {
    return kernel;
  }
}

int Threads::parts_of(const Division& division) const {
  if (count_ == 1 || division.cycles < least_cycles_) return 1;
  const int64_t units = division.cycles / least_cycles_;
  const int64_t each = std::clamp<int64_t>(units / count_ / kWorkInAnExtraPart, 1, kMostPartsEach);
  const int64_t grains = divide_up(division.pieces, division.grain);
  // With few grains, equal parts for all matter more than small ones.
  const int64_t parts = std::min({count_ * each, 2 * units, grains});
  return static_cast<int>(parts > count_ ? parts / count_ * count_ : parts);
}

void Threads::reserve_scratch(int64_t bytes) {
  if (bytes <= scratch_bytes_) return;
  const size_t lines = divide_up(static_cast<size_t>(bytes), sizeof(CacheLine));
  for (int worker = 1; worker < count_; ++worker) {
    // NOLINTNEXTLINE(modernize-make-unique): that would spend load time on clearing it.
    scratch_[worker].reset(new CacheLine[lines]);
  }
  scratch_bytes_ = bytes;
}

Outcome Threads::run_step(const void* params, const AddressMap& addresses, const Ref* operands) {
  const auto& kernel = *static_cast<const SharedKernel*>(Step::of(params).kernel);
  const Threads& self = *kernel.owner;
  if (!self.pool_) return kernel.alone->run(params, addresses, operands);
  const Division division = kernel.divided->division(params);
  const int parts = self.parts_of(division);
  self.pool_->run(parts, [&](int index, int thread) {
    void* scratch = division.scratch_bytes > 0 ? self.scratch_[thread].get() : nullptr;
    kernel.divided->run_part(params, part_of(division, index, parts), addresses, operands, scratch);
  });
  return Outcome::kDone;
}

}  // namespace midge::host
