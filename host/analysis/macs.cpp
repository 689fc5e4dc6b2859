#include "analysis/macs.h"

#include <algorithm>

namespace midge::host {
namespace {

int64_t count_of(const ProgramTensor& tensor) {
  int64_t count = 1;
  for (const int32_t dim : tensor.shape) count *= dim;
  return count;
}

// A negative axis counts from the end. At least 1, so that it can be divided by.
int64_t dim_of(const ProgramTensor& tensor, int axis) {
  const auto rank = static_cast<int>(tensor.shape.size());
  if (axis < 0) axis += rank;
  return axis >= 0 && axis < rank ? std::max(tensor.shape[axis], 1) : 1;
}

bool ends_with(const std::string& text, const std::string& suffix) {
  return text.size() >= suffix.size() && std::equal(suffix.rbegin(), suffix.rend(), text.rbegin());
}

}  // namespace

int64_t count_macs(const ProgramLayer& layer, Table options) {
  if (layer.inputs.size() < 2 || layer.outputs.empty()) return 0;
  const std::string& name = layer.name;
  const ProgramTensor& weights = layer.inputs[1];
  const auto vectors_in = [](const ProgramTensor& tensor) {
    return count_of(tensor) / dim_of(tensor, -1);
  };

  if (name == "CONV_2D" || name == "DEPTHWISE_CONV_2D" || name == "CONV_3D" ||
      name == "FULLY_CONNECTED") {
    return vectors_in(layer.outputs[0]) * count_of(weights);
  }
  if ((name == "TRANSPOSE_CONV" || name == "CONV_3D_TRANSPOSE") && layer.inputs.size() > 2) {
    return vectors_in(layer.inputs[2]) * count_of(weights);
  }
  if (name == "Convolution2DTransposeBias") return vectors_in(layer.inputs[0]) * count_of(weights);
  if (name == "BATCH_MATMUL") {
    const bool left_is_transposed = options.flag(0);
    return count_of(layer.outputs[0]) * dim_of(layer.inputs[0], left_is_transposed ? -2 : -1);
  }
  if (ends_with(name, "LSTM") || ends_with(name, "RNN") || name == "SVDF") {
    int64_t each_step = 0;
    for (const ProgramTensor& input : layer.inputs) {
      if (input.is_constant && input.shape.size() == 2) each_step += count_of(input);
    }
    return vectors_in(layer.inputs[0]) * each_step;
  }
  return 0;
}

}  // namespace midge::host
