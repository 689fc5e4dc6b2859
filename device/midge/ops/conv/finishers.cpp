#include "midge/ops/conv/finishers.h"

#include "midge/ops/common/in_model.h"
#include "midge/ops/common/tuned.h"

namespace midge {

Status quantize_input(Node& node, WeightedLayer& layer, FinisherMemory& memory) {
  MIDGE_REQUIRE(layer.input.type == Type::kFloat32, node.bad_type(layer.input.operand));
  const int32_t count = layer.input.operand.count();
  const QuantizeRows::Params p = {layer.rows, count / greater<int32_t>(layer.rows, 1),
                                  layer.asymmetric};
  const Memory floats = layer.input.values;
  layer.input.values = node.scratch(count);
  layer.input.type = Type::kInt8;
  memory.row_scales = node.scratch(p.rows * int64_t{sizeof(RowScale)});
  return emit_tuned<QuantizeRows>(node, p, floats, layer.input.values, memory.row_scales);
}

Status find_weight_scales(Node& node, const WeightedLayer& layer, FinisherMemory& memory) {
  float largest = 0;
  MIDGE_TRY(expect_weight_scales(node, layer, largest));
  memory.factors = in_model(node, layer.weights.scales);
  return Status::kOk;
}

}  // namespace midge
