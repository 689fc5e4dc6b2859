#include "midge/ops/recurrent/recurrent.h"

#include <float.h>

#include "midge/loader/loader.h"
#include "midge/ops/common/activation.h"

namespace midge {
namespace {

Status read_sequence(Node& node, bool time_major, RecurrentPass& pass) {
  const Operand input = pass.input;
  MIDGE_REQUIRE((input.rank() == 2 || input.rank() == 3) && input.dim(-1) > 0,
                node.bad_shape(input));
  Sequence& s = pass.sequence;
  s.time_major = time_major || input.rank() == 2;
  s.batches = input.dim(s.time_major ? -2 : -3);
  s.steps = input.dim(s.time_major ? -3 : -2);
  s.input_size = input.dim(-1);
  s.aux_size = pass.aux.present() ? pass.aux.dim(-1) : 0;
  s.output_stride = s.output_size;
  return Status::kOk;
}

Status define_output(Node& node, const RecurrentPass& pass) {
  MIDGE_TRY(node.expect_type(pass.input.type(), pass.output));
  Shape shape = pass.input.shape();
  shape[shape.rank() - 1] = pass.sequence.output_stride;
  return node.define(pass.output, shape);
}

Status expect_parameter_type(Node& node, Operand operand, Type type) {
  const bool legacy_hybrid = operand.type() == Type::kUint8 && type == Type::kInt8 &&
                             node.input(0).type() == Type::kFloat32;
  return legacy_hybrid ? Status::kOk : node.expect_type(type, operand);
}

}  // namespace

Status define_pass(Node& node, bool time_major, RecurrentPass& pass) {
  pass.input = node.input(0);
  pass.output = node.output(0);
  MIDGE_TRY(read_sequence(node, time_major, pass));
  return define_output(node, pass);
}

Status define_passes(Node& node, bool time_major, bool merged, Operand aux, bool has_aux_weights,
                     RecurrentPass& forward, RecurrentPass& backward) {
  const Operand input = node.input(0);
  MIDGE_TRY(node.expect_rank(input, 3));
  MIDGE_TRY(node.expect_type(input.type(), aux));
  MIDGE_REQUIRE(aux.present() ? aux.rank() == 3 && aux.dim(0) == input.dim(0) &&
                                    aux.dim(1) == input.dim(1) && aux.dim(2) > 0
                              : !has_aux_weights,
                node.bad_shape(aux));
  forward.input = input;
  backward.input = aux.present() && !has_aux_weights ? aux : input;
  if (has_aux_weights) forward.aux = backward.aux = aux;
  forward.output = node.output(0);
  backward.output = node.output(merged ? 0 : 1);
  MIDGE_TRY(read_sequence(node, time_major, forward));
  MIDGE_TRY(read_sequence(node, time_major, backward));
  backward.sequence.backwards = true;
  if (!merged) {
    MIDGE_TRY(define_output(node, forward));
    return define_output(node, backward);
  }
  backward.sequence.output_offset = forward.sequence.output_size;
  forward.sequence.output_stride += backward.sequence.output_size;
  backward.sequence.output_stride = forward.sequence.output_stride;
  MIDGE_TRY(define_output(node, forward));
  node.loader().buffers().pin(forward.output);
  return Status::kOk;
}

Status expect_matrix(Node& node, Operand matrix, Type type, int32_t rows, int32_t columns) {
  MIDGE_TRY(expect_parameter_type(node, matrix, type));
  const bool fits = matrix.shape() == Shape::of(rows, columns) && matrix.count() > 0;
  return fits ? Status::kOk : node.bad_shape(matrix);
}

Status expect_vector(Node& node, Operand vector, Type type, int32_t size) {
  MIDGE_TRY(expect_parameter_type(node, vector, type));
  return !vector.present() || vector.count() == size ? Status::kOk : node.bad_shape(vector);
}

Status expect_state(Node& node, Operand state, Type type, int32_t batches, int32_t size) {
  MIDGE_REQUIRE(state.is_state(),
                node.unsupported("Its state is not a variable tensor. Convert the model again."));
  MIDGE_TRY(node.expect_type(type, state));
  return state.count() == int64_t{batches} * size ? Status::kOk : node.bad_shape(state);
}

Status read_weight_scale(Node& node, Operand weights, float& scale) {
  scale = 1;
  if (!weights.present() || weights.type() == Type::kFloat32) return Status::kOk;
  scale = weights.scale();
  const bool symmetric = weights.zero_point() == 0 || weights.type() == Type::kUint8;
  const bool single = weights.stored().quantization().scales().size() == 1;
  return symmetric && single && scale >= 0 && scale <= FLT_MAX ? Status::kOk
                                                               : node.bad_quantization(weights);
}

Status read_nonlinearity(Node& node, int option, Nonlinearity& nonlinearity) {
  const auto activation = node.options().get<Activation>(option);
  nonlinearity.is_tanh = activation == Activation::kTanh;
  nonlinearity.is_sign_bit = activation == Activation::kSignBit;
  if (nonlinearity.is_tanh || nonlinearity.is_sign_bit) return Status::kOk;
  return clamp_for(node, activation, Operand(), nonlinearity.range);
}

}  // namespace midge
