#include "midge/ops/common/block_scales.h"

#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/loader/schema_check.h"
#include "midge/ops/common/in_model.h"

namespace midge {
namespace {

enum Field { kScales, kZeroPoints, kBlockSize, kBlockShape };

constexpr const char* kNotAlongRows =
    "The blocks of its weights span several rows, and midge runs a block_shape of [1, ..., n]. "
    "Quantise them in blocks along the last axis.";

// A block's shape, where there is one, takes the place of its size.
Status read_block_size(Node& node, Operand tensor, Table blockwise, int32_t& size) {
  size = blockwise.get<int32_t>(kBlockSize);
  const Vector<int32_t> shape = blockwise.vector<int32_t>(kBlockShape);
  if (shape.empty()) return Status::kOk;
  MIDGE_REQUIRE(shape.size() == tensor.rank(), node.bad_quantization(tensor));
  for (int32_t axis = 0; axis < shape.size() - 1; ++axis) {
    MIDGE_REQUIRE(shape[axis] == 1, node.unsupported(kNotAlongRows));
  }
  size = shape[shape.size() - 1];
  return size > 0 && tensor.dim(-1) % size == 0 ? Status::kOk : node.bad_quantization(tensor);
}

}  // namespace

Status read_block_scales(Node& node, Operand tensor, int32_t row_length, BlockScales& blocks) {
  Loader& loader = node.loader();
  const Table blockwise = tensor.stored().quantization().blockwise();
  MIDGE_TRY(check_fields(loader, blockwise, known_fields::kBlockwise));
  int32_t size = 0;
  MIDGE_TRY(read_block_size(node, tensor, blockwise, size));
  MIDGE_REQUIRE(size > 0 && row_length % size == 0, node.bad_quantization(tensor));
  // For none, ai-edge-quantizer writes -1, and its early versions left the field at 0.
  MIDGE_REQUIRE(
      blockwise.get<int32_t>(kZeroPoints) <= 0,
      node.unsupported("Its blocks have zero points. Quantise the weights symmetrically."));

  const Operand scales = node.graph().tensor(blockwise.get<int32_t>(kScales));
  const Type type = scales.stored().type();
  MIDGE_REQUIRE(scales.present() && (type == Type::kFloat16 || type == Type::kFloat32),
                node.bad_quantization(tensor));
  MIDGE_TRY(check_tensor(loader, scales.stored(), scales.index()));
  MIDGE_REQUIRE(!scales.stored().is_external(),
                loader.fail(Problem::kExternalBuffer, scales.index()));
  Table buffer;
  const Vector<uint8_t> bytes = loader.model().buffer(scales.stored().buffer(), &buffer);
  MIDGE_TRY(check_fields(loader, buffer, known_fields::kBuffer));
  MIDGE_REQUIRE(bytes.size() / (type_bits(type) / 8) == tensor.count() / size,
                node.bad_quantization(tensor));
  // Without a block's shape, that of the scales shows which axis is divided.
  const Vector<int32_t> dims = scales.stored().shape();
  MIDGE_REQUIRE(size == 1 || dims.size() < 2 || dims.size() != tensor.rank() ||
                    tensor.dim(-1) == 1 || dims[dims.size() - 1] != tensor.dim(-1),
                node.unsupported(kNotAlongRows));
  blocks = {in_model(node, bytes), size, type == Type::kFloat16};
  return Status::kOk;
}

}  // namespace midge
