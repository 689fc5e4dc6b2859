// One pass of an LSTM, as its operands and options, and the arithmetic that follows from them.
#pragma once

#include "midge/kernels/recurrent/recurrent_fixed.h"
#include "midge/kernels/recurrent/recurrent_float.h"
#include "midge/ops/recurrent/recurrent.h"

namespace midge {

struct LstmLayer : RecurrentPass {
  struct Gate {
    Operand matrices[kFeedCount];
    Operand bias;
    Operand peephole;
    Operand norm;
  };

  Gate gates[kGateCount];
  Operand projection;
  Operand projection_bias;
  Operand hidden;
  Operand cell;
  bool asymmetric = false;

  int32_t cells() const { return gates[kOutputGate].matrices[kInputFeed].dim(0); }
};

template <class Math>
using LstmParams = CellParams<Math, kGateCount>;

// Each sets the factors and the Math of a layer whose types and shapes have been checked.
template <class Weight>
Status derive_math(Node& node, const LstmLayer& layer, LstmParams<FloatMath<Weight>>& p);
template <class Types>
Status derive_math(Node& node, const LstmLayer& layer, LstmParams<PlainFixedMath<Types>>& p);
Status derive_math(Node& node, const LstmLayer& layer, LstmParams<FullFixedMath>& p);

}  // namespace midge
