// SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND, with which the converter writes a dilated convolution.
#include "midge/kernels/movement/space_batch.h"

#include "midge/ops/movement/movement.h"

namespace midge {
namespace {

// One value for each axis of space, of which there are one or two.
struct Blocks {
  Shape sizes;
  Shape before;
  Shape after;
  int64_t area = 1;
};

Status read_blocks(Node& node, Blocks& blocks) {
  MIDGE_TRY(expect_mover(node, 3));
  const Operand input = node.input(0);
  if (input.rank() != 3) MIDGE_TRY(node.expect_rank(input, 4));
  MIDGE_TRY(node.read_integers(node.input(1), blocks.sizes));
  MIDGE_REQUIRE(blocks.sizes.rank() == input.rank() - 2, node.bad_shape(node.input(1)));
  for (const int32_t size : blocks.sizes) {
    blocks.area *= size;
    MIDGE_REQUIRE(size >= 1 && blocks.area <= kMaxBytes, node.bad_value(node.input(1), size));
  }
  return read_margins(node, node.input(2), blocks.sizes.rank(), blocks.before, blocks.after);
}

SpaceBatchParams describe(const Blocks& blocks, Operand space, Operand batched) {
  const auto axis = [&](int i) -> BlockAxis {
    if (i == blocks.sizes.rank()) return {1, 1, 0, 1};
    return {space.dim(1 + i), blocks.sizes[i], blocks.before[i], batched.dim(1 + i)};
  };
  const int32_t bytes = bytes_per_element(space);
  const uint32_t zero = zero_pattern(batched) & (bytes == 1 ? 0xFF : 0xFFFF);
  return {space.dim(0), axis(0), axis(1), space.dim(-1), bytes, zero};
}

}  // namespace

template <class>
Status prepare_space_to_batch_nd(Node& node) {
  Blocks blocks;
  MIDGE_TRY(read_blocks(node, blocks));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  Shape shape = Shape::of(input.dim(0) * blocks.area);
  for (int i = 0; i < blocks.sizes.rank(); ++i) {
    const int64_t padded = int64_t{blocks.before[i]} + input.dim(1 + i) + blocks.after[i];
    MIDGE_REQUIRE(padded % blocks.sizes[i] == 0, node.bad_shape(input));
    shape.append(padded / blocks.sizes[i]);
  }
  shape.append(input.dim(-1));
  MIDGE_TRY(node.define(output, shape));
  if (output.count() == 0) return Status::kOk;
  return node.emit<SpaceToBatch>(describe(blocks, input, output), input, output);
}

template <class>
Status prepare_batch_to_space_nd(Node& node) {
  Blocks blocks;
  MIDGE_TRY(read_blocks(node, blocks));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  const auto area = static_cast<int32_t>(blocks.area);
  MIDGE_REQUIRE(input.dim(0) % area == 0, node.bad_shape(input));
  Shape shape = Shape::of(input.dim(0) / area);
  for (int i = 0; i < blocks.sizes.rank(); ++i) {
    const int64_t cropped = int64_t{blocks.before[i]} + blocks.after[i];
    const int64_t whole = int64_t{input.dim(1 + i)} * blocks.sizes[i];
    MIDGE_REQUIRE(cropped <= whole, node.bad_value(node.input(2), cropped));
    shape.append(whole - cropped);
  }
  shape.append(input.dim(-1));
  MIDGE_TRY(node.define(output, shape));
  if (output.count() == 0) return Status::kOk;
  return node.emit<BatchToSpace>(describe(blocks, output, input), input, output);
}

}  // namespace midge

#define MIDGE_THIS_IS_space_batch 1
#include "midge/ops/common/instantiate.inc"
