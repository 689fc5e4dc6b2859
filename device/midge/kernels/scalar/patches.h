// Copies the windows of output pixels into patches, in the order of a filter's weights:
//
//   patches[pixel][y.kernel][x.kernel][in_channels / groups]
//
// Padding becomes input_zero, so that a convolution is a plain product of matrices.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv_contract.h"
#include "midge/kernels/scalar/spans.h"

namespace midge::scalar {

// How often a run of bytes repeats, and how many bytes apart.
struct Repeat {
  int32_t count;
  size_t to_step;
  size_t from_step;
};

// Mover has two functions, for counts that are not zero:
//
//   static void copy(char* to, const char* from, size_t bytes, const Repeat& repeat);
//   static void fill(Value* to, Value value, int32_t count);
template <class Mover, class Value>
class PatchGatherer {
 public:
  PatchGatherer(const ConvParams<Value>& p, int32_t group_channels)
      : p_(p),
        pixel_bytes_(p.in_channels * sizeof(Value)),
        tap_bytes_(group_channels * sizeof(Value)),
        row_bytes_(p.window.x.kernel * tap_bytes_),
        depth_(p.window.taps() * group_channels),
        joins_columns_(p.groups == 1 && p.window.x.dilation == 1) {}

  // `input` points at the group's first channel in the first pixel.
  MIDGE_ALWAYS_INLINE void gather(const PixelSpan& span, const Value* input, Value* patches) const {
    const Window& w = p_.window;
    if (span.rows != w.y.kernel || span.columns != w.x.kernel) {
      Mover::fill(patches, static_cast<Value>(p_.input_zero), span.pixels * depth_);
      if (span.rows == 0) return;
    }
    const char* from = reinterpret_cast<const char*>(input) + span.first_input * pixel_bytes_;
    char* to = reinterpret_cast<char*>(patches) + span.first_row * row_bytes_ +
               span.first_column * tap_bytes_;
    const Repeat down = {span.rows, row_bytes_, pixel_bytes_ * w.x.input * w.y.dilation};
    const Repeat across = {span.pixels, depth_ * sizeof(Value), pixel_bytes_ * w.x.stride};
    const Repeat& inner = span.pixels > span.rows ? across : down;
    const Repeat& outer = span.pixels > span.rows ? down : across;
    const size_t run_bytes = joins_columns_ ? span.columns * tap_bytes_ : tap_bytes_;
    for (int32_t run = 0; run < (joins_columns_ ? 1 : span.columns); ++run) {
      for (int32_t i = 0; i < outer.count; ++i) {
        Mover::copy(to + run * tap_bytes_ + i * outer.to_step,
                    from + run * pixel_bytes_ * w.x.dilation + i * outer.from_step, run_bytes,
                    inner);
      }
    }
  }

 private:
  const ConvParams<Value>& p_;
  size_t pixel_bytes_;
  size_t tap_bytes_;
  size_t row_bytes_;
  int32_t depth_;
  bool joins_columns_;  // Whether a row of a window is one run in the input.
};

}  // namespace midge::scalar
