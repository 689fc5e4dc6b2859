// Accelerators whose own compiler replaces layers with a custom operator, which no CPU can run.
#pragma once

#include <array>
#include <string>

#include "load/interop.h"

namespace midge::host {

struct Npu {
  const char* key;  // As --accelerator takes it.
  const char* name;
  const char* operator_name;
  const char* compiler;
  const char* how_to_attach;  // A sentence.
};

inline constexpr Npu kEdgeTpu = {"edgetpu", "Edge TPU", "edgetpu-custom-op", "edgetpu_compiler",
                                 "Attach it with 'midge run --delegate libedgetpu.so.1', or with "
                                 "load_delegate(\"libedgetpu.so.1\") in Python and C++."};
inline constexpr Npu kEthosU = {
    "ethos-u", "Ethos-U", "ethos-u", "vela",
    "On the chip, link Arm's Ethos-U core driver and call ethosu_init(): see docs/ethos-u.md."};
inline constexpr std::array<const Npu*, 2> kNpus = {&kEdgeTpu, &kEthosU};

// Null for a model that was compiled for none. The model need not load.
const Npu* compiled_for(Bytes model);

// Says that a model does not run without the NPU, and what to do.
std::string explain_need_for(const Npu& npu);

// Throws Error with that explanation, for work that no NPU can take part in.
void require_no_accelerator(Bytes model);

}  // namespace midge::host
