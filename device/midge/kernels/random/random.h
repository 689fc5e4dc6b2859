// Draws random numbers. Each kernel uses the generator's words as LiteRT does, so that a seed gives
// the same sequence.
#pragma once

#include <float.h>
#include <math.h>
#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/math/real.h"
#include "midge/kernels/random/philox.h"

namespace midge {

// A distribution makes two values from two words. This one's are in [0, 1).
struct UniformPair {
  static float fraction(uint32_t word) {
    constexpr uint32_t kSteps = uint32_t{1} << 23;
    return static_cast<float>(word % kSteps) * (1.0F / kSteps);
  }
  static void draw(const uint32_t* words, float* values) {
    values[0] = fraction(words[0]);
    values[1] = fraction(words[1]);
  }
};

// By Box and Muller's method. The floor keeps the logarithm finite.
struct NormalPair {
  static void draw(const uint32_t* words, float* values) {
    const float radius = sqrtf(-2 * real::log(greater(UniformPair::fraction(words[0]), 1e-7F)));
    const float angle = 6.2831853F * UniformPair::fraction(words[1]);
    values[0] = radius * real::sin(angle);
    values[1] = radius * real::cos(angle);
  }
};

// What is left of the last block of four is dropped.
template <class Distribution>
struct RandomFloats {
  struct Params {
    Philox generator;
    int32_t count;
    MIDGE_FIELDS(generator, count)
  };
  static void run(const Params& p, float* output, uint64_t* state) {
    RandomBlock block = {};
    for (int32_t i = 0; i < p.count; i += 2) {
      if (i % 4 == 0)
        block = p.generator.block(state[RandomState::kSeed], state[RandomState::kBlocks]++);
      float values[2];
      Distribution::draw(block.words + i % 4, values);
      output[i] = values[0];
      if (i + 1 < p.count) output[i + 1] = values[1];
    }
  }
};

// Draws classes for each row of logits. A logit that is not finite is never drawn, and a row of
// only those gives `classes`. The sums are doubles, since floats would now and then tip a draw into
// the next class. `sums` is scratch for one row.
template <class Index>
struct Multinomial {
  struct Params {
    Philox generator;
    int32_t rows;
    int32_t classes;  // At least 1.
    int32_t samples;
    MIDGE_FIELDS(generator, rows, classes, samples)
  };
  static void run(const Params& p, const float* logits, Index* output, uint64_t* state,
                  double* sums) {
    uint64_t next_block = state[RandomState::kBlocks];
    // TensorFlow passes over far more blocks than it uses.
    constexpr uint64_t kBlocksPerSample = 512;
    state[RandomState::kBlocks] += kBlocksPerSample * p.rows * round_up(p.samples, 4);
    RandomBlock block = {};
    int used = 0;
    for (int32_t row = 0; row < p.rows; ++row, logits += p.classes) {
      add_up(logits, p.classes, sums);
      for (int32_t i = 0; i < p.samples; ++i, used = (used + 2) % 4) {
        if (used == 0) block = p.generator.block(state[RandomState::kSeed], next_block++);
        *output++ =
            first_above(sums, p.classes, fraction(block.words + used) * sums[p.classes - 1]);
      }
    }
  }

  // In [0, 1), with 52 bits.
  static double fraction(const uint32_t* words) {
    constexpr uint64_t kSteps = uint64_t{1} << 52;
    return static_cast<double>((uint64_t{words[0]} << 32 | words[1]) % kSteps) / kSteps;
  }

  static void add_up(const float* logits, int32_t count, double* sums) {
    float largest = -FLT_MAX;
    for (int32_t i = 0; i < count; ++i) {
      if (isfinite(logits[i])) largest = greater(largest, logits[i]);
    }
    double sum = 0;
    for (int32_t i = 0; i < count; ++i) {
      if (isfinite(logits[i])) sum += exp(double{logits[i]} - double{largest});
      sums[i] = sum;
    }
  }

  static int32_t first_above(const double* sums, int32_t count, double limit) {
    int32_t low = 0;
    for (int32_t high = count; low < high;) {
      const int32_t middle = (low + high) / 2;
      if (sums[middle] > limit) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
};

MIDGE_HEADER_OF(UniformPair, NormalPair, RandomFloats, Multinomial)

}  // namespace midge
