// Arithmetic on complex numbers. Each is two floats, with the real part first, which the loop of
// binary.h cannot take for one element.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/kernel.h"
#include "midge/kernels/elementwise/broadcast.h"

namespace midge {

struct MultiplyComplex {
  struct Params {
    Broadcast shape;
    MIDGE_FIELDS(shape)
  };

  static int32_t output_lead(const Params& p, int operand) { return p.shape.output_lead(operand); }

  static void run(const Params& p, const float* a, const float* b, float* output) {
    BroadcastRows rows(p.shape);
    do {
      const float* x = a + 2 * rows.start(0);
      const float* y = b + 2 * rows.start(1);
      for (int32_t i = 0; i < p.shape.row_length(); ++i) {
        const float re = x[0] * y[0] - x[1] * y[1];
        const float im = x[0] * y[1] + x[1] * y[0];
        *output++ = re;
        *output++ = im;
        x += 2 * p.shape.step(0);
        y += 2 * p.shape.step(1);
      }
    } while (rows.next());
  }
};

MIDGE_HEADER_OF(MultiplyComplex)

}  // namespace midge
