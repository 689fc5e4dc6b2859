#include "reports/check/layer_warnings.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "reports/layers.h"

namespace midge::host {
namespace {

using Layers = std::vector<const ProgramLayer*>;

std::vector<std::string> list_layers(const Layers& layers) {
  constexpr size_t kMostListed = 8;
  std::vector<std::string> lines;
  for (size_t i = 0; i < std::min(layers.size(), kMostListed); ++i) {
    lines.push_back(layer_title(*layers[i]) + ": " + type_and_shape(layers[i]->outputs[0]));
  }
  if (layers.size() > kMostListed) {
    lines.push_back(fmt::format("and {} more", layers.size() - kMostListed));
  }
  return lines;
}

bool is_quantised(const ProgramTensor& tensor) {
  return tensor.scale != 0 && tensor.type != Type::kFloat32;
}

void warn_of_floats(const std::vector<ProgramLayer>& working, Findings& findings) {
  Layers floats;
  bool has_quantised_weights = false;
  bool has_quantised_results = false;
  for (const ProgramLayer& layer : working) {
    if (layer.name == "QUANTIZE" || layer.name == "DEQUANTIZE") continue;
    if (layer.outputs[0].type == Type::kFloat32) floats.push_back(&layer);
    has_quantised_results = has_quantised_results || is_quantised(layer.outputs[0]);
    has_quantised_weights = has_quantised_weights ||
                            std::any_of(layer.inputs.begin(), layer.inputs.end(), is_quantised);
  }
  if (floats.empty()) return;
  if (has_quantised_results) {
    findings.push_back(
        {Severity::kWarning, "float_layers",
         fmt::format("The model is quantised, but has {} in float. That takes four times the "
                     "memory, and is slow without an FPU. Convert with only TFLITE_BUILTINS_INT8 "
                     "in supported_ops, and replace what the converter then refuses:",
                     counted(floats.size(), "layer")),
         list_layers(floats)});
  } else if (has_quantised_weights) {
    findings.push_back({Severity::kWarning, "float_layers",
                        "Only the weights are quantised, so every result is a float. For a smaller "
                        "arena and integer arithmetic, convert with a representative_dataset."});
  }
}

void warn_of_untuned(const std::vector<ProgramLayer>& working, Findings& findings) {
  constexpr uint64_t kLeastPercent = 1;
  // A small layer can take most of the time if its products are the reference kernel's.
  constexpr uint64_t kReferenceSlowdown = 20;
  const auto work_of = [](const ProgramLayer& layer) {
    const uint64_t products = layer.macs * (layer.has_tuned_kernel ? 1 : kReferenceSlowdown);
    return std::max<uint64_t>(products, element_count(layer.outputs[0]));
  };
  uint64_t total = 0;
  for (const ProgramLayer& layer : working) total += work_of(layer);
  Layers untuned;
  for (const ProgramLayer& layer : working) {
    if (!layer.has_tuned_kernel && work_of(layer) > total * kLeastPercent / 100) {
      untuned.push_back(&layer);
    }
  }
  if (untuned.empty()) return;
  findings.push_back({Severity::kWarning, "untuned_layers",
                      fmt::format("This target has no tuned kernel for {}, so portable code runs. "
                                  "'midge bench' shows what that costs:",
                                  counted(untuned.size(), "layer")),
                      list_layers(untuned)});
}

}  // namespace

Findings warn_of_slow_layers(const Program& program) {
  std::vector<ProgramLayer> working;
  for (ProgramLayer& layer : summarize_layers(program)) {
    if (layer.kernels.empty() || layer.outputs.empty()) continue;
    if (layer.outputs[0].type == Type::kVariant) continue;  // It moves one item of a TensorList.
    working.push_back(std::move(layer));
  }
  Findings findings;
  warn_of_floats(working, findings);
  warn_of_untuned(working, findings);
  return findings;
}

}  // namespace midge::host
