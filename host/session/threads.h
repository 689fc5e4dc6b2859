#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "midge/loader/step.h"

namespace midge::host {

class ThreadPool;

// Spreads a model's longer steps over several threads. Give it to the load as LoadRequest::sharer,
// and keep it for as long as that model runs. No thread starts unless some step is long enough.
class Threads final : public WorkSharer {
 public:
  // Handing a step out and collecting it takes about as long as a tenth of this.
  static constexpr int64_t kLeastCycles = 30'000;

  // `count` is at least 1, and includes the thread that invokes.
  explicit Threads(int count, int64_t least_cycles = kLeastCycles);
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  const KernelInfo& share(const KernelInfo& kernel, const void* params) override;

 private:
  // Stands in for a kernel. It lets no output overlap an input, which is only safe in order.
  struct SharedKernel : KernelInfo {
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
  std::map<const KernelInfo*, SharedKernel> kernels_;
  // For each worker. The invoking thread has the step's own.
  std::vector<std::unique_ptr<CacheLine[]>> scratch_;
  int64_t scratch_bytes_ = 0;
  std::unique_ptr<ThreadPool> pool_;
};

}  // namespace midge::host
