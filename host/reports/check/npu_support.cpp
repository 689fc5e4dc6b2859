// test_check_npu.py compares the Ethos-U's lists with `vela --supported-ops-report`. The Edge TPU's
// has no such check, so it only ever advises: edgetpu_compiler has the last word.
#include "reports/check/npu_support.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "load/interop.h"
#include "reports/check/edge_tpu_versions.h"

namespace midge::host {
namespace {

using Kind = Obstacle::Kind;

// Each name has a space on either side.
constexpr std::string_view kOnEveryNpu =
    " ADD AVERAGE_POOL_2D CONCATENATION CONV_2D DEPTHWISE_CONV_2D EXPAND_DIMS FULLY_CONNECTED"
    " LOGISTIC MAXIMUM MAX_POOL_2D MEAN MINIMUM MUL PACK PAD PRELU QUANTIZE REDUCE_MAX REDUCE_MIN"
    " RELU RELU6 RELU_N1_TO_1 RESHAPE RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR RSQRT SLICE SOFTMAX"
    " SPLIT SQUARED_DIFFERENCE SQUEEZE STRIDED_SLICE SUB SUM TANH TRANSPOSE TRANSPOSE_CONV"
    " UNIDIRECTIONAL_SEQUENCE_LSTM ";
constexpr std::string_view kOnEdgeTpu = " L2_NORMALIZATION SPACE_TO_DEPTH ";
constexpr std::string_view kOnEveryEthosU =
    " ABS ARG_MAX BATCH_MATMUL ELU EXP GELU HARD_SWISH LEAKY_RELU LOG MIRROR_PAD NEG PADV2"
    " RELU_0_TO_1 REVERSE_V2 SPLIT_V TILE UNPACK ";
constexpr std::string_view kOnEthosU85 =
    " ASSIGN_VARIABLE CAST DIV EQUAL GATHER GREATER GREATER_EQUAL LESS LESS_EQUAL LOGICAL_AND"
    " LOGICAL_NOT LOGICAL_OR NOT_EQUAL READ_VARIABLE REDUCE_ALL REDUCE_ANY SCATTER_ND SELECT"
    " SELECT_V2 ";
constexpr std::string_view kUnquantizedOnEthosU55 =
    " ARG_MAX EXPAND_DIMS MIRROR_PAD PAD PADV2 QUANTIZE TRANSPOSE ";
constexpr std::string_view kWithWeights =
    " CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED TRANSPOSE_CONV ";

bool is_among(std::string_view names, const char* name) {
  return names.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

bool is_float(Type type) {
  return type == Type::kFloat32 || type == Type::kFloat16 || type == Type::kFloat64;
}

bool is_8_bit(Type type) { return type == Type::kInt8 || type == Type::kUint8; }

bool takes(Chip chip, Type type) {
  if (is_8_bit(type)) return true;
  if (chip == Chip::kCoral) return false;
  if (type == Type::kInt16 || type == Type::kInt32 || type == Type::kInt64) return true;
  return chip == Chip::kEthosU85 && (type == Type::kBool || type == Type::kResource);
}

// What the layer reads and writes at each invocation, its own state aside.
std::vector<StoredTensor> activations_of(const Model& model, const Subgraph& graph,
                                         const StoredOperator& layer) {
  std::vector<StoredTensor> activations;
  for (const Vector<int32_t> indices : {layer.inputs(), layer.outputs()}) {
    for (int32_t i = 0; i < indices.size(); ++i) {
      if (indices[i] < 0 || indices[i] >= graph.tensor_count()) continue;
      const StoredTensor tensor = graph.tensor(indices[i]);
      if (model.buffer(tensor.buffer()).empty() && !tensor.is_variable())
        activations.push_back(tensor);
    }
  }
  return activations;
}

std::string fault_of_operator(OperatorId id, Chip chip) {
  if (id.custom_name != nullptr) return "it is a custom operator";
  const char* name = operator_name(id);
  if (is_among(kOnEveryNpu, name)) return "";
  if (chip == Chip::kCoral) {
    return is_among(kOnEdgeTpu, name) ? "" : "Coral does not list the operator as supported";
  }
  if (is_among(kOnEveryEthosU, name)) return "";
  if (!is_among(kOnEthosU85, name)) return "Vela does not support the operator";
  return chip == Chip::kEthosU85 ? "" : "Vela supports the operator only on the Ethos-U85";
}

std::string fault_of_tensor(const StoredTensor& tensor, const char* name, Chip chip) {
  if (!takes(chip, tensor.type()))
    return fmt::format("it has {} tensors", type_name(tensor.type()));
  if (chip == Chip::kEthosU55 && tensor.quantization().scales().empty() &&
      !is_among(kUnquantizedOnEthosU55, name)) {
    return "it has tensors that are not quantised";
  }
  const Vector<int32_t> shape = tensor.shape();
  for (int32_t axis = 0; axis < shape.size(); ++axis) {
    if (axis > 0 && tensor.shape_signature()[axis] < 0) return "its shapes are not fixed";
    if (chip == Chip::kCoral && axis < shape.size() - 3 && shape[axis] > 1) {
      return "a dimension before the last three is above 1";
    }
  }
  return "";
}

}  // namespace

std::optional<Obstacle> find_obstacle(const File& file, const Subgraph& graph,
                                      const StoredOperator& layer, Chip chip) {
  const Model model(file);
  const OperatorId id = model.operator_id(layer);
  const char* name = operator_name(id);
  if (chip == Chip::kCoral) {
    std::string fault = why_too_new_for_edge_tpu(id, operator_version(file, layer));
    if (!fault.empty()) return {{Kind::kTooNew, std::move(fault)}};
  }
  const std::vector<StoredTensor> activations = activations_of(model, graph, layer);
  const auto first_float = std::find_if(activations.begin(), activations.end(),
                                        [](StoredTensor each) { return is_float(each.type()); });
  if (first_float != activations.end()) {
    const char* type = type_name(first_float->type());
    if (activations.size() == 2 && is_among(" QUANTIZE DEQUANTIZE ", name)) {
      const bool is_input = first_float == activations.begin();
      return {
          {Kind::kConversion, fmt::format("it converts {} {}", is_input ? "from" : "to", type)}};
    }
    return {{Kind::kFloat, fmt::format("it has {} tensors", type)}};
  }

  std::string fault = fault_of_operator(id, chip);
  for (const StoredTensor& tensor : activations) {
    if (fault.empty()) fault = fault_of_tensor(tensor, name, chip);
  }
  if (fault.empty() && is_among(kWithWeights, name) && layer.inputs()[1] >= 0) {
    const Type weights = graph.tensor(layer.inputs()[1]).type();
    if (!is_8_bit(weights)) fault = fmt::format("its weights are {}", type_name(weights));
  }
  if (fault.empty()) return std::nullopt;
  return {{Kind::kOther, fault}};
}

}  // namespace midge::host
