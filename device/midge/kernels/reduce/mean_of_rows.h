#pragma once

#include <stdint.h>

#include "midge/kernels/reduce/reducers.h"

namespace midge {

// A mean whose number of terms depends on data. The rows after the true ones stand for zeros, so
// only the divisor differs from a mean of them all. `op` is as for a divisor of 1.
template <class Op>
struct MeanOfRows {
  struct Params {
    Reduction shape;
    Op op;
    int32_t terms_per_row;
    MIDGE_FIELDS(shape, op, terms_per_row)
  };
  static void run(const Params& p, const typename Op::Input* input, const int32_t* rows,
                  typename Op::Output* output) {
    Reduce<Op>::run({p.shape, with_divisor(p.op, *rows * p.terms_per_row)}, input, output);
  }

 private:
  // The mean of no floats is NaN, as in LiteRT and TensorFlow.
  static Mean<float> with_divisor(Mean<float> /*op*/, int32_t terms) { return {terms}; }
  template <class T>
  static QuantizedSum<T> with_divisor(QuantizedSum<T> op, int32_t terms) {
    op.output.multiplier = divided(op.output.multiplier, greater<int32_t>(terms, 1));
    return op;
  }
};

MIDGE_HEADER_OF(MeanOfRows)

}  // namespace midge
