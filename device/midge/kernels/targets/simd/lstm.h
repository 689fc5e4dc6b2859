// The gates of a float LSTM, which would otherwise spend most of its time in the C library.
#pragma once

#include <stdint.h>

#include "midge/kernels/elementwise/activations.h"
#include "midge/kernels/recurrent/recurrent_float.h"
#include "midge/kernels/targets/simd/mat_vec.h"

namespace midge {

template <class Target>
struct LstmCells<FloatMath<float>, simd::VectorMatVec<Target, ConvFloat32>> {
  using Math = FloatMath<float>;

  static void update(const Math& math, int32_t cells, bool coupled, float* gates, float* cell) {
    static_assert(kInputGate == 0 && kForgetGate == 1, "both are mapped at once");
    const float* keep = gates + kForgetGate * cells;
    float* candidate = gates + kCandidateGate * cells;
    map_elements(Target(), Logistic(), 2 * cells, gates, gates);
    activate(math, cells, candidate, candidate);
    for (int32_t i = 0; i < cells; ++i) {
      const float admit = coupled ? 1 - keep[i] : gates[i];
      cell[i] = math.cell_range(keep[i] * cell[i] + admit * candidate[i]);
    }
  }

  static void read(const Math& math, int32_t cells, float* gates, const float* cell,
                   float* result) {
    float* gate = gates + kOutputGate * cells;
    map_elements(Target(), Logistic(), cells, gate, gate);
    activate(math, cells, cell, result);
    for (int32_t i = 0; i < cells; ++i) result[i] *= gate[i];
  }

 private:
  static void activate(const Math& math, int32_t count, const float* input, float* output) {
    if (math.activation.is_tanh) return map_elements(Target(), Tanh(), count, input, output);
    for (int32_t i = 0; i < count; ++i) output[i] = math.activation(input[i]);
  }
};

}  // namespace midge
