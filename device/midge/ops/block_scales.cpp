#include "midge/ops/block_scales.h"

#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/ops/in_model.h"

namespace midge {

Status read_block_scales(Node& node, Operand tensor, int32_t row_length, BlockScales& blocks) {
  enum Field { kScales, kZeroPoints, kBlockSize };
  const Table blockwise = tensor.stored().quantization().blockwise();
  const auto size = blockwise.get<int32_t>(kBlockSize);
  MIDGE_REQUIRE(size > 0 && row_length % size == 0, node.bad_quantization(tensor));
  // For none, ai-edge-quantizer writes -1, and its early versions left the field at 0.
  MIDGE_REQUIRE(
      blockwise.get<int32_t>(kZeroPoints) <= 0,
      node.unsupported("Its blocks have zero points. Quantise the weights symmetrically."));

  const Operand scales = node.graph().tensor(blockwise.get<int32_t>(kScales));
  const Type type = scales.stored().type();
  MIDGE_REQUIRE(scales.present() && (type == Type::kFloat16 || type == Type::kFloat32),
                node.bad_quantization(tensor));
  const Vector<uint8_t> bytes = node.loader().model().buffer(scales.stored().buffer());
  MIDGE_REQUIRE(bytes.size() / (type_bits(type) / 8) == tensor.count() / size,
                node.bad_quantization(tensor));
  blocks = {in_model(node, bytes), size, type == Type::kFloat16};
  return Status::kOk;
}

}  // namespace midge
