// What the recurrent operators share: their sequences, directions, weights and state.
#pragma once

#include <stdint.h>

#include "midge/kernels/recurrent/recurrent_float.h"
#include "midge/ops/common/prepare.h"

namespace midge {

// The type of the weights in the float32 and hybrid schemes.
template <class T>
using FloatSchemeWeight = Conditional<kIsFloat<T>, float, int8_t>;

// One pass over a sequence: all of a layer, or one direction of a bidirectional one.
struct RecurrentPass {
  Operand input;
  Operand aux;
  Operand output;
  Sequence sequence = {};
};

// Each takes passes whose output_size is set. It fills in the rest, and defines the outputs. An
// input of rank 2 is a single step.
Status define_pass(Node& node, bool time_major, RecurrentPass& pass);
// Without weights of its own, an auxiliary input is what the backward pass reads.
Status define_passes(Node& node, bool time_major, bool merged, Operand aux, bool has_aux_weights,
                     RecurrentPass& forward, RecurrentPass& backward);

// These check the type and the shape of an operand. Hybrid weights may be marked uint8. Only a
// vector may be absent.
Status expect_matrix(Node& node, Operand matrix, Type type, int32_t rows, int32_t columns);
Status expect_vector(Node& node, Operand vector, Type type, int32_t size);
Status expect_state(Node& node, Operand state, Type type, int32_t batches, int32_t size);

// The one scale of symmetric weights; 1 if they are floats or absent.
Status read_weight_scale(Node& node, Operand weights, float& scale);

Status read_nonlinearity(Node& node, int option, Nonlinearity& nonlinearity);

}  // namespace midge
