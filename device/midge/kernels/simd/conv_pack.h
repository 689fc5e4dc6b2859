// Fills the table that conv_plan.h describes.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/kernels/conv_contract.h"
#include "midge/kernels/simd/conv_plan.h"

namespace midge::simd {

// Where the model keeps the weights of one output channel.
struct FilterStrides {
  int32_t channel;
  int32_t value;
};

template <class Scheme>
class ConvPacker {
 public:
  using Types = typename Scheme::Types;
  using Params = typename Scheme::Params;

  ConvPacker(const Params& p, const ConvConstants<Types>& constants, FilterStrides strides,
             void* table)
      : p_(p),
        constants_(constants),
        strides_(strides),
        plan_(Scheme::plan(p)),
        at_(Scheme::sections(plan_)),
        table_(static_cast<uint8_t*>(table)) {}

  void pack() const {
    memset(table_, 0, static_cast<size_t>(at_.end));
    memcpy(table_, &plan_, sizeof(plan_));
    list_offsets();
    for (int32_t group = 0; group < plan_.groups; ++group) {
      for (int32_t first = 0; first < plan_.channels;) {
        const int32_t width =
            Scheme::Target::panel_vectors(plan_.channels - first) * Scheme::kLanes;
        pack_panel(group, first, width);
        first += width;
      }
    }
  }

 private:
  using Value = typename Types::Value;
  using Bias = typename Types::Sum;
  using Sum = Conditional<sizeof(Bias) == 8, int64_t, int32_t>;  // Of a filter's integer weights.
  using Weight = typename Scheme::Format::Weight;
  static constexpr int kDepth = Scheme::Format::kDepth;

  template <class T>
  T* section(int64_t offset) const {
    return reinterpret_cast<T*>(table_ + offset);
  }

  void list_offsets() const {
    const WindowAxis& x = p_.window.x;
    const auto row_bytes = static_cast<int32_t>(Scheme::row_bytes(p_, plan_));
    const int32_t pixel_bytes = p_.in_channels * Scheme::kStagedBytes;
    auto* offset = section<int32_t>(at_.step_offsets);
    for (int32_t row = 0; row < plan_.tap_rows; ++row) {
      for (int32_t run = 0; run < plan_.runs_per_row; ++run) {
        const int32_t start = row * plan_.row_dilation * row_bytes + run * x.dilation * pixel_bytes;
        for (int32_t step = 0; step < plan_.steps_per_run; ++step) {
          *offset++ = start + step * kDepth * Scheme::kStagedBytes;
        }
      }
    }
    offset = section<int32_t>(at_.pixel_offsets);
    for (int32_t row = 0; row < plan_.band_rows; ++row) {
      for (int32_t pixel = 0; pixel < plan_.width; ++pixel) {
        *offset++ =
            row * plan_.row_stride * row_bytes + pixel * plan_.fold * x.stride * pixel_bytes;
      }
    }
  }

  void pack_panel(int32_t group, int32_t first, int32_t width) const {
    const int32_t filters = plan_.channels / plan_.fold;
    const int32_t slot = group * plan_.padded_channels + first;
    Weight* panel = section<Weight>(at_.weights) + int64_t{slot} * plan_.steps() * kDepth;
    for (int32_t lane = 0; lane < lesser(width, plan_.channels - first); ++lane) {
      const int32_t channel = group * filters + (first + lane) % filters;
      const int32_t pixel = (first + lane) / filters;
      const Sum total = pack_filter(channel, pixel, panel + lane * kDepth, width * kDepth);
      pack_channel(channel, total, slot + lane);
    }
    // Idle lanes must not make the panel look as if it had a left shift.
    for (int32_t lane = plan_.channels - first; lane < width && !kIsFloat<Bias>; ++lane) {
      section<int8_t>(at_.shifts)[slot + lane] = -1;
    }
  }

  void pack_channel(int32_t channel, [[maybe_unused]] Sum total, int32_t slot) const {
    Bias bias = constants_.bias(channel);
    [[maybe_unused]] const int32_t scale = p_.per_channel ? channel : 0;
    if constexpr (Scheme::kHybrid) {
      section<float>(at_.mantissas)[slot] = load_unaligned<float>(constants_.weight_scales, scale);
      section<int32_t>(at_.totals)[slot] = total;
    } else if constexpr (!kIsFloat<Value>) {
      const int32_t zero = p_.input_zero + Scheme::Format::template kOffset<Value>;
      bias = wrapping_subtract(bias, wrapping_multiply<Sum>(total, zero));
      const Multiplier multiplier = constants_.multiplier(scale);
      section<int32_t>(at_.mantissas)[slot] = multiplier.mantissa;
      section<int8_t>(at_.shifts)[slot] = static_cast<int8_t>(multiplier.shift);
    }
    section<Bias>(at_.biases)[slot] = bias;
  }

  // Writes the lane of one channel of the folded pixel's `pixel`. Returns the sum of its weights.
  Sum pack_filter(int32_t channel, int32_t pixel, Weight* lane, int32_t step_stride) const {
    const Window& w = p_.window;
    const int32_t inputs = p_.in_channels / p_.groups;
    const int32_t length = w.x.kernel * inputs / plan_.runs_per_row;
    const int32_t skipped = Scheme::kDepthwise ? 0 : pixel * w.x.stride * inputs;
    int32_t source = channel * strides_.channel;
    Sum total = 0;
    for (int32_t row = 0; row < w.y.kernel; ++row) {
      for (int32_t run = 0; run < plan_.runs_per_row; ++run) {
        const int32_t runs_before = row / Scheme::kRowsInterleaved * plan_.runs_per_row + run;
        Weight* steps = lane + runs_before * plan_.steps_per_run * step_stride;
        const int32_t start = skipped + row % Scheme::kRowsInterleaved;
        total = wrapping_add(total, pack_run(source, start, length, steps, step_stride));
        source += length * strides_.value;
      }
    }
    return total;
  }

  // Puts `length` weights at places [start, start + length) of a lane's steps.
  Sum pack_run(size_t source, size_t start, size_t length, Weight* steps,
               size_t step_stride) const {
    // Copies, since the compiler must assume that a store of bytes changes any member.
    const void* weights = constants_.weights;
    const size_t stride = strides_.value;
    const int32_t zero = kIsSigned<typename Types::Weight> ? 0 : p_.weight_zero;
    Sum total = 0;
    const auto next = [&] {
      const auto weight =
          static_cast<Weight>(load_unaligned<typename Types::Weight>(weights, source) - zero);
      source += stride;
      if constexpr (!kIsFloat<Value>) total = wrapping_add<Sum>(total, weight);
      return weight;
    };
    const size_t end = start + length;
    size_t at = start;
    const auto place = [&] { return steps + at / kDepth * step_stride + at % kDepth; };
    for (; at < end && at % kDepth != 0; ++at) *place() = next();
    for (Weight* step = place(); at + kDepth <= end; at += kDepth, step += step_stride) {
      step[0] = next();
      if constexpr (kDepth > 1) step[1] = next();
      if constexpr (kDepth > 2) {
        step[2] = next();
        step[3] = next();
      }
    }
    for (; at < end; ++at) *place() = next();
    return total;
  }

  const Params& p_;
  const ConvConstants<Types>& constants_;
  FilterStrides strides_;
  ConvPlan plan_;
  ConvSections at_;
  uint8_t* table_;
};

}  // namespace midge::simd
