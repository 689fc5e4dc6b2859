#include "load/layer.h"

#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/loader/node.h"

namespace midge::host {
namespace {

ProgramTensor describe(Operand operand) {
  if (!operand.present()) return {};
  const Shape shape = operand.shape();
  ProgramTensor tensor =
      describe_tensor(operand.stored(), operand.index(), {shape.begin(), shape.end()});
  tensor.is_constant = operand.is_constant();
  tensor.is_bounded = operand.is_bounded();
  tensor.row_axis = operand.row_axis();
  return tensor;
}

}  // namespace

ProgramTensor describe_tensor(StoredTensor stored, int index, std::vector<int32_t> shape) {
  ProgramTensor tensor;
  tensor.index = index;
  tensor.name = stored.name();
  tensor.type = stored.type();
  tensor.shape = std::move(shape);
  tensor.scale = stored.quantization().scales()[0];
  tensor.scale_count = stored.quantization().scales().size();
  tensor.zero_point = saturate<int32_t>(stored.quantization().zero_points()[0]);
  uint64_t bits = type_bits(tensor.type);
  for (const int32_t dim : tensor.shape) bits *= dim;
  tensor.bytes = static_cast<uint32_t>((bits + 7) / 8);
  return tensor;
}

ProgramLayer describe_layer(Layer position, const Node& node) {
  const Model& model = node.loader().model();
  ProgramLayer layer;
  layer.position = position;
  layer.name = operator_name(model.operator_id(node.graph().stored().op(position.index)));
  for (int i = 0; i < node.input_count(); ++i) layer.inputs.push_back(describe(node.input(i)));
  for (int i = 0; i < node.output_count(); ++i) layer.outputs.push_back(describe(node.output(i)));
  return layer;
}

}  // namespace midge::host
