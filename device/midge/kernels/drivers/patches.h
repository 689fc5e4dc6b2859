// Copies the windows of output pixels into patches, in the order of a filter's weights:
//
//   patches[pixel][y.kernel][x.kernel][in_channels / groups]
//
// Padding becomes input_zero, so that a convolution is a plain product of matrices.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/drivers/spans.h"

namespace midge::drivers {

// How often a run of bytes repeats, and how many bytes apart.
struct Repeat {
  int32_t count;
  size_t to_step;
  size_t from_step;
};

// Mover has two functions, for counts that are not zero. copy() moves a run of bytes for each pair
// of an inner and an outer repeat.
//
//   static void copy(char* to, const char* from, size_t bytes, const Repeat& inner,
//                    const Repeat& outer);
//   static void fill(Value* to, Value value, int32_t count);
template <class Mover, class Value>
class PatchGatherer {
 public:
  // Patches lie `patch_step` values apart, which is at least their depth.
  PatchGatherer(const ConvParams<Value>& p, int32_t group_channels, int32_t patch_step)
      : p_(p),
        pixel_bytes_(p.in_channels * sizeof(Value)),
        line_bytes_(pixel_bytes_ * p.window.x.input * p.window.y.dilation),
        stride_bytes_(pixel_bytes_ * p.window.x.stride),
        tap_bytes_(group_channels * sizeof(Value)),
        row_bytes_(p.window.x.kernel * tap_bytes_),
        patch_step_(patch_step),
        joins_columns_(p.groups == 1 && p.window.x.dilation == 1) {}

  // `input` points at the group's first channel in the first pixel.
  MIDGE_ALWAYS_INLINE void gather(const PixelSpan& span, const Value* input, Value* patches) const {
    const Window& w = p_.window;
    if (span.rows != w.y.kernel || span.columns != w.x.kernel) {
      Mover::fill(patches, static_cast<Value>(p_.input_zero), span.pixels * patch_step_);
      if (span.rows == 0) return;
    }
    const char* from = reinterpret_cast<const char*>(input) + span.first_input * pixel_bytes_;
    char* to = reinterpret_cast<char*>(patches) + span.first_row * row_bytes_ +
               span.first_column * tap_bytes_;
    const Repeat down = {span.rows, row_bytes_, line_bytes_};
    const Repeat across = {span.pixels, patch_step_ * sizeof(Value), stride_bytes_};
    const Repeat& inner = span.pixels > span.rows ? across : down;
    const Repeat& outer = span.pixels > span.rows ? down : across;
    if (joins_columns_) return Mover::copy(to, from, span.columns * tap_bytes_, inner, outer);
    for (int32_t column = 0; column < span.columns; ++column) {
      Mover::copy(to + column * tap_bytes_, from + column * pixel_bytes_ * w.x.dilation, tap_bytes_,
                  inner, outer);
    }
  }

 private:
  const ConvParams<Value>& p_;
  size_t pixel_bytes_;
  size_t line_bytes_;    // In the input, between the rows of a window,
  size_t stride_bytes_;  // and between windows.
  size_t tap_bytes_;
  size_t row_bytes_;
  int32_t patch_step_;
  bool joins_columns_;  // Whether a row of a window is one run in the input.
};

}  // namespace midge::drivers
