#include "load/macs.h"

#include <algorithm>

#include "midge/loader/node.h"

namespace midge::host {
namespace {

// How many runs along its last axis a tensor has.
int64_t vectors_in(Operand tensor) { return tensor.count() / std::max(tensor.dim(-1), 1); }

bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

}  // namespace

int64_t count_macs(const Node& node, std::string_view operation) {
  if (node.input_count() < 2 || node.output_count() == 0) return 0;
  const int64_t weights = node.input(1).count();
  if (operation == "CONV_2D" || operation == "DEPTHWISE_CONV_2D" || operation == "CONV_3D" ||
      operation == "FULLY_CONNECTED") {
    return vectors_in(node.output(0)) * weights;
  }
  if (operation == "TRANSPOSE_CONV" || operation == "CONV_3D_TRANSPOSE") {
    return vectors_in(node.input(2)) * weights;
  }
  if (operation == "Convolution2DTransposeBias") return vectors_in(node.input(0)) * weights;
  if (operation == "BATCH_MATMUL") {
    const bool left_is_transposed = node.options().flag(0);
    return int64_t{node.output(0).count()} * node.input(0).dim(left_is_transposed ? -2 : -1);
  }
  if (ends_with(operation, "LSTM") || ends_with(operation, "RNN") || operation == "SVDF") {
    int64_t each_step = 0;
    for (int i = 0; i < node.input_count(); ++i) {
      const Operand input = node.input(i);
      if (input.is_constant() && input.rank() == 2) each_step += input.count();
    }
    return vectors_in(node.input(0)) * each_step;
  }
  return 0;
}

}  // namespace midge::host
