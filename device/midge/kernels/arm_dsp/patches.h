// Turns an int8 convolution into a product of matrices, a few output pixels at a time.
//
// A pixel's patch is the input under its window, in the order of the weights. Patches are widened
// in pairs into scratch, less the zero point, so that all the output channels share that work. Four
// values (a quad) of patches a and b become four words, in the order that SXTB16 unpacks:
//
//   a0 a2 | b0 b2 | a1 a3 | b1 b3
//
// If the depth is not a multiple of 4, the rest of the last quad holds anything.
#pragma once

#include <stdint.h>

#include "midge/kernels/arm_dsp/copy.h"
#include "midge/kernels/arm_dsp/requantize.h"
#include "midge/kernels/arm_dsp/widen.h"

namespace midge::arm_dsp {

// Scratch holds `pairs` widened pairs. Patches that cannot be read from the input in whole words
// are first gathered as bytes, at the end, where widening overwrites only what it has read.
struct PatchLayout {
  // Enough pairs to share the cost of a call between shallow patches.
  static constexpr int32_t kPreferredBytes = 256;

  constexpr explicit PatchLayout(const Int8Params& p)
      : quads(divide_up(p.depth(), 4)), pairs(greater<int32_t>(kPreferredBytes / 16 / quads, 1)) {}

  constexpr int64_t scratch_bytes() const { return (int64_t{pairs} * 16 + 4) * quads + 12; }

  int32_t quads;
  int32_t pairs;
};

// Whether the layer is one pixel, whose patch is the start of the input.
constexpr bool is_one_patch(const Int8Params& p) {
  const auto covers = [](const WindowAxis& axis) {
    return axis.padding == 0 && axis.kernel == axis.input && axis.extent() == axis.input;
  };
  return p.window.output_pixels() == 1 && p.groups == 1 && covers(p.window.y) && covers(p.window.x);
}

// All of a span's windows are read before its outputs are written, but for one group at a time.
constexpr int32_t patches_in_flight(const Int8Params& p) {
  return p.groups == 1 ? 1 : 2 * PatchLayout(p).pairs;
}

#if MIDGE_BUILDS_ARM_DSP
// Reads the patches of a layer's output pixels, in order.
class Patches {
 public:
  // A pixel, by the corner of its window. `image` points at the first channel of a group.
  struct Place {
    const int8_t* image;
    int32_t y;
    int32_t x;
  };

  MIDGE_NOINLINE Patches(const Int8Params& p, const int8_t* input, void* scratch)
      : layout_(p),
        y_(p.window.y),
        x_(p.window.x),
        channels_(p.in_channels),
        tap_bytes_(p.in_channels / p.groups),
        zero_(p.input_zero),
        end_(input + p.window.batches * y_.input * x_.input * channels_),
        scratch_(static_cast<int8_t*>(scratch)),
        place_{input, -y_.padding, -x_.padding} {
    if (p.window.is_pointwise()) {  // One long row has no corners to turn.
      x_.input = x_.output = p.window.output_pixels();
      y_.input = y_.output = 1;
    }
    line_step_ = y_.dilation * x_.input * channels_;
    taps_touch_ = x_.kernel == 1 || (x_.dilation == 1 && p.groups == 1);
    run_bytes_ = x_.kernel * tap_bytes_;
    runs_ = y_.kernel;
    if (run_bytes_ == line_step_) {
      run_bytes_ *= runs_;
      runs_ = 1;
    }
    last_inner_y_ = taps_touch_ ? y_.input - y_.extent() : -1;
    last_inner_x_ = x_.input - x_.extent();
  }

  int32_t most_pairs() const { return layout_.pairs; }
  Place place() const { return place_; }
  void seek(Place place, int32_t group) {
    place_ = {place.image + group * tap_bytes_, place.y, place.x};
  }

  // Widens the next pairs, at most most_pairs(), into the start of scratch.
  MIDGE_NOINLINE void widen(int32_t pairs) {
    int8_t* to = scratch_;
    do {
      int32_t count = lesser(pairs, inner_pixels() / 2);
      if (count > 0) {
        widen_inner(to, count);
      } else {
        count = 1;
        gather(gathering_area(to, 1));
        gather(gathering_area(to, 1) + patch_bytes());
        widen_gathered(to, 1);
      }
      to += count * 4 * patch_bytes();
      pairs -= count;
    } while (pairs != 0);
  }

  // The next patch, as it is.
  const int8_t* next() {
    if (runs_ > 1 || inner_pixels() == 0) {
      gather(scratch_);
      return scratch_;
    }
    const int8_t* patch = corner();
    advance(1);
    return patch;
  }

 private:
  int32_t patch_bytes() const { return 4 * layout_.quads; }
  int8_t* gathering_area(int8_t* to, int32_t pairs) const {
    return to + (2 * pairs + 1) * patch_bytes();
  }
  const int8_t* pixel(int32_t y, int32_t x) const {
    return place_.image + (y * x_.input + x) * channels_;
  }
  const int8_t* corner() const { return pixel(place_.y, place_.x); }

  // How many pixels from here on in this row have a patch that is runs_ runs of the input.
  int32_t inner_pixels() const {
    if ((place_.y | place_.x | (last_inner_y_ - place_.y) | (last_inner_x_ - place_.x)) < 0) {
      return 0;
    }
    return (lesser(last_inner_x_, x_.origin(x_.output - 1)) - place_.x) / x_.stride + 1;
  }

  // Moves on by at most the rest of the row.
  void advance(int32_t pixels) {
    place_.x += pixels * x_.stride;
    if (place_.x != x_.origin(x_.output)) return;
    place_.x = -x_.padding;
    place_.y += y_.stride;
    if (place_.y != y_.origin(y_.output)) return;
    place_.y = -y_.padding;
    place_.image += y_.input * x_.input * channels_;
  }

  MIDGE_ALWAYS_INLINE void widen_runs_into(int8_t* to, Rows<const int8_t> from, int32_t gap,
                                           int32_t quads, int32_t runs) const {
    widen_runs(reinterpret_cast<uint32_t*>(to), from, gap, quads, runs, in_each_half(-zero_));
  }

  void widen_gathered(int8_t* to, int32_t pairs) const {
    const int32_t bytes = patch_bytes();
    widen_runs_into(to, {gathering_area(to, pairs), 2 * bytes}, bytes, layout_.quads, pairs);
  }

  MIDGE_ALWAYS_INLINE void widen_inner(int8_t* to, int32_t pairs) {
    const int8_t* from = corner();
    const int32_t gap = x_.stride * channels_;
    advance(2 * pairs);
    if (runs_ == 1 && end_ - from >= (2 * pairs - 1) * gap + patch_bytes()) {
      widen_runs_into(to, {from, 2 * gap}, gap, layout_.quads, pairs);
    } else if (run_bytes_ % 4 == 0) {
      for (; pairs > 0; --pairs, from += 2 * gap, to += 4 * patch_bytes()) {
        widen_runs_into(to, {from, line_step_}, gap, run_bytes_ / 4, runs_);
      }
    } else {
      int8_t* run = gathering_area(to, pairs);
      for (int32_t i = 0; i < runs_; ++i, run += run_bytes_, from += line_step_) {
        copy_rows({run, patch_bytes()}, {from, gap}, run_bytes_, 2 * pairs);
      }
      widen_gathered(to, pairs);
    }
  }

  // Copies the next patch, with the zero point for padding.
  MIDGE_NOINLINE void gather(int8_t* to) {
    const Taps rows = taps_from(y_, place_.y);
    const Taps columns = taps_from(x_, place_.x);
    const int32_t height = rows.end - rows.begin;
    const int32_t width = columns.end - columns.begin;
    if (height != y_.kernel || width != x_.kernel) {
      fill_blocks(to, patch_bytes(), in_each_byte(zero_));
    }
    if (height > 0) {
      const int32_t together = taps_touch_ ? width : 1;
      const int32_t top = place_.y + rows.begin * y_.dilation;
      for (int32_t column = columns.begin; column < columns.end; column += together) {
        copy_rows({to + (rows.begin * x_.kernel + column) * tap_bytes_, x_.kernel * tap_bytes_},
                  {pixel(top, place_.x + column * x_.dilation), line_step_}, together * tap_bytes_,
                  height);
      }
    }
    advance(1);
  }

  MIDGE_ALWAYS_INLINE static Taps taps_from(WindowAxis axis, int32_t origin) {
    axis.padding = -origin;
    return axis.taps(0);
  }

  PatchLayout layout_;
  WindowAxis y_;
  WindowAxis x_;
  int32_t channels_;
  int32_t tap_bytes_;
  int32_t zero_;
  const int8_t* end_;
  int8_t* scratch_;
  Place place_;
  int32_t line_step_;
  int32_t run_bytes_;
  int32_t runs_;
  int32_t last_inner_y_;
  int32_t last_inner_x_;
  bool taps_touch_;  // Whether each row of a window is one run of the input.
};

// Runs a layer through the two products of `filters`, which write one group's channels:
//
//   void multiply_pairs(int32_t group, int32_t pairs, int8_t* output);  // Widened, in scratch.
//   void multiply_one(int32_t group, const int8_t* patch, int8_t* output);
template <class Filters>
MIDGE_ALWAYS_INLINE void multiply_patches(const Int8Params& p, const int8_t* input,
                                          Filters& filters, int8_t* output, void* scratch) {
  Patches patches(p, input, scratch);
  const int32_t most_pairs = filters.takes_pairs() ? patches.most_pairs() : 0;
  const int32_t group_outputs = p.out_channels / p.groups;
  for (int32_t left = p.window.output_pixels(); left > 0;) {
    const int32_t pairs = lesser(left / 2, most_pairs);
    const Patches::Place start = patches.place();
    for (int32_t group = p.groups - 1;; --group) {  // Downwards, to end in group 0's place.
      if (pairs > 0) {
        if (p.groups > 1) patches.seek(start, group);
        patches.widen(pairs);
        filters.multiply_pairs(group, pairs, output + group * group_outputs);
      } else {
        patches.seek(start, group);
        filters.multiply_one(group, patches.next(), output + group * group_outputs);
      }
      if (group == 0) break;
    }
    const int32_t done = pairs > 0 ? 2 * pairs : 1;
    left -= done;
    output += done * p.out_channels;
  }
}
#endif

}  // namespace midge::arm_dsp
