// GATHER, GATHER_ND, EMBEDDING_LOOKUP and REVERSE_SEQUENCE.
#include "midge/kernels/movement/gather.h"

#include "midge/ops/common/block_scales.h"
#include "midge/ops/common/in_model.h"
#include "midge/ops/movement/gather_axes.h"

namespace midge {
namespace {

// Indices that are known now need not wait for an invocation to be found wrong.
Status expect_indices_below(Node& node, Operand indices, int32_t size) {
  MIDGE_TRY(expect_indices(node, indices));
  const int32_t known = indices.is_constant() ? indices.count() : 0;
  for (int32_t i = 0; i < known; ++i) {
    const int64_t index = indices.integer(i);
    MIDGE_REQUIRE(index >= 0 && index < size, node.bad_value(indices, index));
  }
  return Status::kOk;
}

// Elements of less than a byte can be gathered too, where a slice is whole bytes.
Status lower_gather(Node& node, Operand table, Operand indices, int axis, int batch_axes) {
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(table.type(), output));
  MIDGE_TRY(expect_indices_below(node, indices, table.dim(axis)));
  const Shape dims = table.shape();
  const int64_t slice_bits = int64_t{dims.product(axis + 1, dims.rank())} * type_bits(table.type());
  MIDGE_REQUIRE(slice_bits % 8 == 0, node.bad_type(table));

  Shape shape;
  append_dims(shape, table, 0, axis);
  append_dims(shape, indices, batch_axes);
  append_dims(shape, table, axis + 1);
  const Operand rows = axis == 0 && bytes_per_element(table) != 0 ? indices : Operand();
  MIDGE_TRY(define_by_rows(node, output, shape, rows));
  const Gather::Params params = {dims.product(0, batch_axes),
                                 dims.product(batch_axes, axis),
                                 dims[axis],
                                 indices.shape().product(batch_axes, indices.rank()),
                                 static_cast<int32_t>(slice_bits / 8),
                                 bytes_per_element(indices)};
  if (output.count() > 0) MIDGE_TRY(node.emit<Gather>(params, table, indices, output));
  return emit_inherited_rows(node, output, rows);
}

// Finds the scales in the model: one, one for each row, or a float16 for each block of a row.
Status locate_scales(Node& node, Operand table, GatherDequantized::Params& p, Memory& scales) {
  const Quantization quantization = table.stored().quantization();
  if (has_blocks(table)) {
    BlockScales blocks;
    MIDGE_TRY(read_block_scales(node, table, p.columns, blocks));
    MIDGE_REQUIRE(blocks.is_float16, node.bad_quantization(table));
    p.block = blocks.block_size;
    p.scales_per_row = p.columns / p.block;
    p.scale_bytes = 2;
    scales = blocks.scales;
  } else {
    const int32_t count = quantization.scales().size();
    MIDGE_REQUIRE(count == 1 || (count == p.rows && quantization.axis() == 0),
                  node.bad_quantization(table));
    p.scales_per_row = count > 1 ? 1 : 0;
    scales = in_model(node, quantization.scales());
  }
  const Vector<int64_t> zero_points = quantization.zero_points();
  for (int32_t i = 0; i < zero_points.size(); ++i) {
    MIDGE_REQUIRE(zero_points[i] == 0, node.bad_quantization(table));
  }
  return scales.ref ? Status::kOk : node.bad_quantization(table);
}

// Old converters stored signed codes in a uint8 table.
Status lower_hybrid_lookup(Node& node, Operand table, Operand indices) {
  const Operand output = node.output(0);
  const Type type = table.type();
  MIDGE_REQUIRE(
      type == Type::kInt8 || type == Type::kUint8 || type == Type::kInt4 || type == Type::kInt2,
      node.bad_type(table));
  MIDGE_TRY(expect_indices_below(node, indices, table.dim(0)));
  Shape shape = indices.shape();
  append_dims(shape, table, 1);
  MIDGE_TRY(node.define(output, shape));
  if (output.count() == 0) return Status::kOk;

  const int32_t columns = table.shape().product(1, table.rank());
  GatherDequantized::Params params = {indices.count(),
                                      table.dim(0),
                                      columns,
                                      columns,
                                      0,
                                      static_cast<uint8_t>(type_bits(type)),
                                      sizeof(float),
                                      bytes_per_element(indices)};
  Memory scales;
  MIDGE_TRY(locate_scales(node, table, params, scales));
  return node.emit<GatherDequantized>(params, table, scales, indices, output);
}

}  // namespace

template <class>
Status prepare_gather(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand table = node.input(0);
  const Operand indices = node.input(1);
  int32_t axis = 0;
  int32_t batch_axes = 0;
  MIDGE_TRY(read_gather_axes(node, table, indices, axis, batch_axes));
  MIDGE_REQUIRE(has_leading_dims(table, indices, batch_axes), node.bad_shape(indices));
  return lower_gather(node, table, indices, axis, batch_axes);
}

template <class>
Status prepare_gather_nd(Node& node) {
  MIDGE_TRY(expect_mover(node, 2));
  const Operand table = node.input(0);
  const Operand indices = node.input(1);
  const Operand output = node.output(0);
  MIDGE_TRY(expect_indices(node, indices));
  const int32_t depth = indices.dim(-1);
  MIDGE_REQUIRE(indices.rank() >= 1 && depth <= table.rank(), node.bad_shape(indices));
  Shape shape;
  append_dims(shape, indices, 0, indices.rank() - 1);
  const int32_t count = shape.product(0, shape.rank());
  append_dims(shape, table, depth);
  const Operand rows = indices.rank() > 1 ? indices : Operand();
  MIDGE_TRY(define_by_rows(node, output, shape, rows));
  const GatherNd::Params params = {coordinates_in(table.shape(), indices, count, depth),
                                   static_cast<int32_t>(bytes_after_axis(table, depth - 1))};
  if (output.count() > 0) MIDGE_TRY(node.emit<GatherNd>(params, table, indices, output));
  return emit_inherited_rows(node, output, rows);
}

template <class>
Status prepare_embedding_lookup(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand indices = node.input(0);
  const Operand table = node.input(1);
  MIDGE_REQUIRE(table.rank() >= 1, node.bad_shape(table));
  const bool is_hybrid = node.output(0).type() == Type::kFloat32 && table.type() != Type::kFloat32;
  return is_hybrid ? lower_hybrid_lookup(node, table, indices)
                   : lower_gather(node, table, indices, 0, 0);
}

template <class>
Status prepare_reverse_sequence(Node& node) {
  enum Option { kSequenceAxis, kBatchAxis };
  MIDGE_TRY(expect_mover(node, 2));
  const Operand input = node.input(0);
  const Operand lengths = node.input(1);
  auto sequence = node.options().get<int32_t>(kSequenceAxis);
  auto batch = node.options().get<int32_t>(kBatchAxis);
  MIDGE_TRY(resolve_axis(node, {}, input.rank(), sequence));
  MIDGE_TRY(resolve_axis(node, {}, input.rank(), batch));
  MIDGE_REQUIRE(batch != sequence, node.bad_option("batch axis", batch));
  MIDGE_TRY(expect_indices_below(node, lengths, input.dim(sequence) + 1));
  MIDGE_REQUIRE(lengths.count() == input.dim(batch), node.bad_shape(lengths));
  const Shape shape = input.shape();
  MIDGE_TRY(node.define(node.output(0), shape));
  if (input.count() == 0) return Status::kOk;

  const int first = lesser(batch, sequence);
  const int second = greater(batch, sequence);
  const ReverseSequence::Params params = {shape.product(0, first),
                                          shape[first],
                                          shape.product(first + 1, second),
                                          shape[second],
                                          static_cast<int32_t>(bytes_after_axis(input, second)),
                                          bytes_per_element(lengths),
                                          batch < sequence};
  return node.emit<ReverseSequence>(params, input, lengths, node.output(0));
}

}  // namespace midge

#define MIDGE_THIS_IS_gather 1
#include "midge/ops/common/instantiate.inc"
