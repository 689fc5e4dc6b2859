// What of a model would run on an NPU, worked out without one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "midge/interpreter.h"
#include "program/compiled_for.h"
#include "reports/check/finding.h"
#include "reports/check/npu_support.h"

namespace midge::host {

struct NpuLayer {
  Layer position;
  std::string name;
  std::string output;  // Its first output's type and shape, as the file has them.
  bool is_mapped = false;
  std::optional<Obstacle> obstacle;  // What keeps it on the CPU, if that is known.
};

struct NpuReport {
  const Npu* npu = nullptr;
  const Npu* compiled_for = nullptr;
  std::string configuration;       // Vela's, such as "ethos-u55-128".
  uint32_t fast_memory_bytes = 0;  // What an Ethos-U's driver must have of its own.
  std::vector<NpuLayer> layers;
  Findings findings;

  bool is_compiled() const { return compiled_for == npu; }
  size_t mapped_count() const;
  // Of a layer that is not mapped.
  std::string why_on_cpu(const NpuLayer& layer) const;
};

// `path` is the model's, for the compiler's command.
NpuReport check_for_npu(Bytes model, const Npu& npu, const std::string& path);

}  // namespace midge::host
