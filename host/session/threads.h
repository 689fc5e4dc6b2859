#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "midge/loader/step.h"

namespace midge::host {

class ThreadPool;

// Spreads a model's longer steps over several threads. Give it to the load as LoadRequest::sharer,
// and keep it for as long as that model runs. No thread starts unless the model is long enough.
class Threads final : public WorkSharer {
 public:
  // A step this short gains nothing itself, but sharing it leaves its data where the next wants it.
  static constexpr int64_t kLeastCycles = 4000;
  static constexpr int kMost = 256;

  // `count` is at least 1, and includes the thread that invokes. It is cut to kMost.
  explicit Threads(int count, int64_t least_cycles = kLeastCycles);
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  const KernelInfo& share(const KernelInfo& kernel, const void* params) override;

 private:
  // Stands in for a kernel. It lets no output overlap an input, which is only safe in order.
  struct SharedKernel : KernelInfo {
    const KernelInfo* alone;
    Threads* owner;
  };
  struct alignas(64) CacheLine {
    uint8_t bytes[64];
  };

  static Outcome run_step(const void* params, const AddressMap& addresses, const Ref* operands);
  int parts_of(const Division& division) const;
  void reserve_scratch(int64_t bytes);

  int count_;
  int64_t least_cycles_;
  int64_t shared_cycles_ = 0;
  std::map<const KernelInfo*, SharedKernel> kernels_;
  // For each worker. The invoking thread has the step's own.
  std::vector<std::unique_ptr<CacheLine[]>> scratch_;
  int64_t scratch_bytes_ = 0;
  std::unique_ptr<ThreadPool> pool_;  // Null while there is too little to share.
};

}  // namespace midge::host
