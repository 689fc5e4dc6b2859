#include "reports/layers.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/memory/lifetimes.h"
#include "formats/array.h"
#include "program/kernel_name.h"

namespace midge::host {

std::vector<ProgramLayer> summarize_layers(const Program& program) {
  const std::vector<int64_t> needs = needs_by_moment(program, find_lifetimes(program));
  std::map<LayerKey, int64_t> live_bytes;
  size_t moment = 0;
  int pipeline = 0;
  for (const ProgramStep& step : program.steps) {
    if (step.pipeline == 0 || step.pipeline != pipeline) ++moment;
    pipeline = step.pipeline;
    int64_t& most = live_bytes[key_of(step.layer)];
    most = std::max(most, needs[moment]);
  }
  std::vector<ProgramLayer> layers = layers_with_kernels(program);
  for (ProgramLayer& layer : layers) layer.live_bytes = live_bytes[key_of(layer.position)];
  return layers;
}

uint64_t total_macs(const Program& program) {
  uint64_t macs = 0;
  for (const ProgramLayer& layer : program.layers) macs += layer.macs;
  return macs;
}

std::string layer_number(Layer layer) {
  return layer.subgraph == 0 ? std::to_string(layer.index)
                             : fmt::format("{}:{}", layer.subgraph, layer.index);
}

std::string layer_title(const ProgramLayer& layer) {
  return fmt::format("layer {} ({})", layer_number(layer.position), layer.name);
}

uint64_t element_count(const ProgramTensor& tensor) {
  return element_count(Dims(tensor.shape.begin(), tensor.shape.end()));
}

std::string type_and_shape(const ProgramTensor& tensor) {
  return fmt::format("{} {}", type_name(tensor.type),
                     dims_text({tensor.shape.begin(), tensor.shape.end()},
                               tensor.is_bounded ? tensor.row_axis : -1));
}

std::string quantisation_text(const ProgramTensor& tensor) {
  if (tensor.scale == 0 || !is_integer(tensor.type)) return "";
  return fmt::format("scale {:.6g}, zero point {}", tensor.scale, tensor.zero_point);
}

std::string weights_text(const ProgramLayer& layer) {
  if (layer.macs == 0) return "";
  for (const ProgramTensor& input : layer.inputs) {
    if (!input.is_constant || input.shape.size() < 2) continue;
    return std::string(type_name(input.type)) + (input.scale_count > 1 ? " per channel" : "");
  }
  return "";
}

}  // namespace midge::host
