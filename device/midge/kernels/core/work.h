// How much a kernel does in one call, from which the host estimates its instructions.
//
// A kernel only counts. What each unit costs it on each target is measured, by
// scripts/instruction_rates, and may well be nothing. So a family's base counts whatever any of its
// variants might spend time on, and a variant seldom needs a work() of its own.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/window.h"

namespace midge {

// A vector kernel pays for whole vectors, so some units are also counted with the channels or the
// depth of a sum rounded up: "By8" is to a multiple of 8.
#define MIDGE_WORK_UNITS(UNIT)                                                            \
  UNIT(kCalls)           /* Always 1. */                                                  \
  UNIT(kTurns)           /* 1 for a call in a pipeline, whose Params are not constant. */ \
  UNIT(kRows)            /* Of an image or a matrix, or the steps of a sequence. */       \
  UNIT(kPixels)          /* Of the output. */                                             \
  UNIT(kTiles)           /* Groups of pixels that are worked on together. */              \
  UNIT(kSpans)           /* Stretches of pixels whose windows have the same taps. */      \
  UNIT(kLoneTiles)       /* Tiles of one pixel, where a kernel counts those apart, */     \
  UNIT(kLoneRuns)        /* with their runs */                                            \
  UNIT(kLoneProducts)    /* and their products. */                                        \
  UNIT(kRuns)            /* Stretches of the input that are read in one go. */            \
  UNIT(kChannels)        /* Of the output, for what is prepared once in a call, */        \
  UNIT(kRowChannels)     /* once for each row, */                                         \
  UNIT(kTileChannels)    /* or once for each tile. */                                     \
  UNIT(kWeights)         /* Constants that are read. */                                   \
  UNIT(kInputs)          /* Values that are read where they lie, */                       \
  UNIT(kGathered)        /* or collected from under a window. */                          \
  UNIT(kGatheredInBytes) /* Those whose runs are not whole words. */                      \
  UNIT(kGatheredAtEdges) /* Those of windows that reach outside the image. */             \
  UNIT(kOutputs)                                                                          \
  UNIT(kOutputsBy4)                                                                       \
  UNIT(kOutputsBy8)                                                                       \
  UNIT(kOutputsBy16)                                                                      \
  UNIT(kSignedOutputs) /* Those without a ReLU, which can take longer to round. */        \
  UNIT(kComparisons)   /* Of a float with an end of its activation's range. */            \
  UNIT(kProducts)      /* Multiply-accumulates, or the like for a pool. */                \
  UNIT(kProductsBy4)                                                                      \
  UNIT(kProductsBy8)                                                                      \
  UNIT(kProductsBy16)                                                                     \
  UNIT(kProductsByDepth16)                                                                \
  UNIT(kProductsInImage)  /* Without those of the padding. */                             \
  UNIT(kProductsShortOf2) /* Those of the pixels that a last tile of 2 lacks, */          \
  UNIT(kProductsShortOf4) /* or one of 4. */

struct Work {
#define MIDGE_ENUMERATOR(name) name,
  enum Unit : uint8_t { MIDGE_WORK_UNITS(MIDGE_ENUMERATOR) kUnitCount };
#undef MIDGE_ENUMERATOR

  // Doubles, since a product of a model's sizes can pass any integer.
  double amounts[kUnitCount] = {};

  Work& with(Unit unit, double amount) {
    amounts[unit] = amount;
    return *this;
  }

  // `rows` of `depth` values are read, and as many written.
  static Work of_rows(double rows, double depth) {
    return Work().with(kRows, rows).with(kOutputs, rows * depth);
  }

  // Each of `pixels` has `channels` sums of `depth` products.
  static Work of_sums(int64_t pixels, int64_t channels, int64_t depth) {
    const auto count = static_cast<double>(pixels);
    const auto outputs = [&](int64_t lanes) {
      return count * static_cast<double>(round_up(channels, lanes));
    };
    const auto padded = [&](int64_t lanes) { return static_cast<double>(round_up(depth, lanes)); };
    const double weights = static_cast<double>(channels) * padded(1);
    return Work()
        .with(kPixels, count)
        .with(kChannels, static_cast<double>(channels))
        .with(kWeights, weights)
        .with(kOutputs, outputs(1))
        .with(kOutputsBy4, outputs(4))
        .with(kOutputsBy8, outputs(8))
        .with(kOutputsBy16, outputs(16))
        .with(kProducts, count * weights)
        .with(kProductsBy4, outputs(4) * padded(4))
        .with(kProductsBy8, outputs(8) * padded(1))
        .with(kProductsBy16, outputs(16) * padded(1))
        .with(kProductsByDepth16, outputs(1) * padded(16))
        .with(kProductsShortOf2, static_cast<double>(-pixels & 1) * weights)
        .with(kProductsShortOf4, static_cast<double>(-pixels & 3) * weights);
  }
};

// What a window reads and writes at each place.
struct WindowChannels {
  int32_t inputs;
  int32_t outputs;
  int32_t inputs_of_a_sum;
  int32_t value_bytes;
};

namespace detail {

// How many windows along an axis reach outside the image, and how many of their taps do.
struct Overhang {
  double windows = 0;
  double taps = 0;

  explicit Overhang(const WindowAxis& axis) {
    add(axis, axis.padding);
    add(axis, axis.origin(axis.output - 1) + axis.extent() - axis.input);
    windows = lesser<double>(windows, axis.output);
  }

  int32_t count() const { return static_cast<int32_t>(windows); }

 private:
  // The outermost window at one end is `reach` outside, and each next one a stride less.
  void add(const WindowAxis& axis, int32_t reach) {
    if (reach <= 0) return;
    const double count = lesser(divide_up(reach, axis.stride), axis.output);
    windows += count;
    taps += count * (reach - (count - 1) * axis.stride / 2) / axis.dilation;
  }
};

}  // namespace detail

inline Work window_work(const Window& w, const WindowChannels& channels) {
  const int64_t depth = int64_t{w.y.kernel} * w.x.kernel * channels.inputs_of_a_sum;
  Work work = Work::of_sums(w.output_pixels(), channels.outputs, depth);
  const double pixels = w.output_pixels();
  const double patch = static_cast<double>(w.y.kernel) * w.x.kernel * channels.inputs;
  const detail::Overhang y(w.y);
  const detail::Overhang x(w.x);
  const auto taps_inside = [](const WindowAxis& axis, const detail::Overhang& outside) {
    return greater(static_cast<double>(axis.output) * axis.kernel - outside.taps, 0.0);
  };
  work.with(Work::kProductsInImage, taps_inside(w.y, y) * taps_inside(w.x, x) * w.batches *
                                        channels.inputs_of_a_sum * channels.outputs);
  if (w.is_pointwise()) return work.with(Work::kInputs, pixels * patch);

  const double rows = w.batches * w.y.output;
  const double inner_pixels = w.batches * (w.y.output - y.windows) * (w.x.output - x.windows);
  const int32_t taps_in_run = w.x.dilation == 1 ? w.x.kernel : 1;
  const int64_t run_bytes = int64_t{taps_in_run} * channels.inputs * channels.value_bytes;
  return work.with(Work::kRows, rows)
      .with(Work::kRowChannels, rows * channels.outputs)
      .with(Work::kRuns, pixels * w.y.kernel * w.x.kernel / taps_in_run)
      .with(Work::kGathered, pixels * patch)
      .with(Work::kGatheredInBytes, run_bytes % 4 != 0 ? pixels * patch : 0)
      .with(Work::kGatheredAtEdges, (pixels - inner_pixels) * patch);
}

}  // namespace midge
