// What the compiler adds when it fuses layers into a pipeline that works on bands of rows: line
// buffers, and forms of the layers that take in a whole image which can take it a band at a time.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/kernels/conv/conv.h"
#include "midge/kernels/core/clamp.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// Moves the rows that a line buffer still needs to its start. Embedded C libraries often have a
// memmove that takes one byte at a time.
template <class Word>
struct ShiftRows {
  struct Params {
    int32_t words;
    MIDGE_FIELDS(words)
  };
  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }

  static void run(const Params& p, const Word* from, Word* to) {
    constexpr int32_t kAtOnce = 4;
    const Word* const end = from + p.words;
    for (; end - from >= kAtOnce; from += kAtOnce, to += kAtOnce) {
      Word held[kAtOnce];
      memcpy(held, from, sizeof(held));
      memcpy(to, held, sizeof(held));
    }
    memmove(to, from, (end - from) * sizeof(Word));
  }
};

// A pool over a whole image, as one of reduce.h's Ops.
template <class Pool, class T>
struct WholeImage {
  using Input = T;
  using Partial = decltype(Pool::start());
  using Output = T;
  int32_t pixels;
  Clamp<T> clamp;
  MIDGE_FIELDS(pixels, clamp)

  Partial start() const { return Pool::start(); }
  Partial add(Partial partial, T value) const { return Pool::add(partial, value); }
  T finish(Partial partial) const { return clamp(Pool::finish(partial, pixels)); }
};

// Reduces `count` elements of an image, which start at element `begin`, into one partial result for
// each channel.
template <class Op>
struct ReduceBand {
  struct Params {
    int32_t begin;
    int32_t count;
    int32_t channels;
    Op op;
    MIDGE_FIELDS(begin, count, channels, op)
  };

  static void run(const Params& p, const typename Op::Input* input,
                  typename Op::Partial* partials) {
    const Params local = p;
    for (int32_t channel = 0; channel < local.channels; ++channel) {
      auto partial = local.begin == 0 ? local.op.start() : partials[channel];
      for (int32_t i = channel; i < local.count; i += local.channels)
        partial = local.op.add(partial, input[i]);
      partials[channel] = partial;
    }
  }
};

template <class Op>
struct FinishReduce {
  struct Params {
    int32_t channels;
    Op op;
    MIDGE_FIELDS(channels, op)
  };

  static void run(const Params& p, const typename Op::Partial* partials,
                  typename Op::Output* output) {
    for (int32_t channel = 0; channel < p.channels; ++channel)
      output[channel] = p.op.finish(partials[channel]);
  }
};

// Adds `count` inputs of a dense layer, which start at input `begin`, to each of its sums.
template <class Types>
struct DenseBand {
  struct Params {
    int32_t begin;
    int32_t count;
    ConvParams<typename Types::Value> layer;
    MIDGE_FIELDS(begin, count, layer)
  };

  static void run(const Params& p, const typename Types::Value* input,
                  const typename Types::Weight* weights, typename Types::Sum* sums) {
    for (int32_t channel = 0; channel < p.layer.out_channels; ++channel) {
      const auto* row = weights + channel * p.layer.depth() + p.begin;
      sums[channel] = detail::add_products<Types>(p.layer, p.begin == 0 ? 0 : sums[channel], input,
                                                  row, p.count);
    }
  }
};

template <class Types>
struct FinishDense {
  using Params = ConvParams<typename Types::Value>;

  static void run(const Params& p, const typename Types::Sum* sums, const typename Types::Sum* bias,
                  const void* table, typename Types::Value* output) {
    for (int32_t channel = 0; channel < p.out_channels; ++channel) {
      const auto sum = bias != nullptr ? wrapping_add(sums[channel], bias[channel]) : sums[channel];
      output[channel] = detail::finish_sum<Types>(p, sum, table, channel);
    }
  }
};

MIDGE_HEADER_OF(ShiftRows, WholeImage, ReduceBand, FinishReduce, DenseBand, FinishDense)

}  // namespace midge
