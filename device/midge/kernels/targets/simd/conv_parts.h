// How threads share a convolution with packed weights.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/bands.h"
#include "midge/kernels/targets/simd/conv_plan.h"

namespace midge::simd {

template <class Scheme>
class ConvParts {
 public:
  using Params = typename Scheme::Params;

  ConvParts(const Params& p, const ConvPlan& plan) : p_(p), plan_(plan) {}

  Division division() const {
    const Window& w = p_.window;
    const int64_t vectors =
        int64_t{w.output_pixels() / plan_.fold} * plan_.groups * (plan_.padded_channels / kLanes);
    const int64_t cycles = vectors * (plan_.steps() + 8);
    const int64_t scratch = Scheme::scratch_bytes(p_, plan_);
    switch (cut()) {
      case Cut::kChannels:
        return {plan_.channels, cycles, kChannelsAtLeast, scratch};
      case Cut::kPixels:
        return {w.output_pixels() / plan_.fold, cycles, kPixelsAtLeast, scratch};
      default:
        return {separable_rows(w), cycles, divide_up(kPixelsAtLeast / 2, w.x.output), scratch};
    }
  }

  // Calls visit(WindowBand, channels), where the channels are those of one group of a folded pixel.
  template <class Visit>
  void for_each(Part part, Visit visit) const {
    const Part all = {0, plan_.channels};
    switch (cut()) {
      case Cut::kChannels:
        return visit(WindowBand{p_.window, 0, 0, 0}, part);
      case Cut::kPixels:
        return visit(band_of_pixels({part.first * plan_.fold, part.count * plan_.fold}), all);
      default:
        return for_each_band(p_.window, part, [&](const WindowBand& band) { visit(band, all); });
    }
  }

 private:
  enum class Cut { kRows, kPixels, kChannels };

  static constexpr int kLanes = Scheme::kLanes;
  // Whole panels, and whole cache lines of output.
  static constexpr int32_t kChannelsAtLeast = 64;
  static_assert(kChannelsAtLeast % (Scheme::Target::kWidestPanel * kLanes) == 0);
  // Whole tiles, and enough of them to repay fetching the weights.
  static constexpr int32_t kPixelsAtLeast = 24;

  // A thread that keeps to its part of the image finds the last layer's results in its own cache.
  // With few pixels it matters more that each fetches only some of the weights.
  Cut cut() const {
    const Window& w = p_.window;
    const bool has_few_pixels = w.output_pixels() < 2 * kPixelsAtLeast;
    if (!Scheme::kDepthwise && has_few_pixels && plan_.channels > kChannelsAtLeast) {
      return Cut::kChannels;
    }
    // Each image of a hybrid layer has a scale of its own.
    if (plan_.is_pointwise != 0 && (!Scheme::kHybrid || w.batches == 1)) return Cut::kPixels;
    return w.batches == 1 && Scheme::has_one_row(w) && can_narrow(w.x) ? Cut::kPixels : Cut::kRows;
  }

  WindowBand band_of_pixels(Part pixels) const {
    WindowBand band = {p_.window, 0, pixels.first, pixels.first};
    if (plan_.is_pointwise != 0) {
      band.window = {1, {1, 1, 1, 1, 1, 0}, {pixels.count, pixels.count, 1, 1, 1, 0}};
    } else {
      band.first_input = narrow_axis(band.window.x, pixels);
    }
    return band;
  }

  const Params& p_;
  const ConvPlan& plan_;
};

}  // namespace midge::simd
