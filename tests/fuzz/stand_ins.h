// Devices for the paths that only run with one. stand_ins.cpp also has the Ethos-U's driver.
#pragma once

#include <random>

#include "midge/accelerator.h"

namespace midge::fuzz {

// Takes any layers, and computes nothing.
class IdleAccelerator final : public Accelerator {
 public:
  explicit IdleAccelerator(unsigned seed) : random_(seed) {}

  const char* name() const override { return "idle"; }
  const char* claim(Claims& claims) override;
  Status prepare(const Partition& partition, Node& node, uint32_t& scratch_bytes) override;
  const char* invoke(const Partition& partition, Span<void* const> memory) override;

 private:
  std::minstd_rand random_;
};

}  // namespace midge::fuzz
