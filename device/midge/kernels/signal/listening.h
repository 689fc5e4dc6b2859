// What a front end needs to follow a microphone: frames from blocks of any size, and a ring of the
// latest frames' features.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/core/work.h"

namespace midge {

// Gathers frames of `size` samples that start `hop` apart. `held` counts the samples in `frame`,
// and starts at 0. Between frames that leave a gap, it is less than 0 by what remains to be
// skipped.
struct FrameCutter {
  int32_t size;
  int32_t hop;

  // Takes samples until the frame is complete, and returns whether it is. `samples` and `count` are
  // left at the rest.
  bool fill(const int16_t*& samples, size_t& count, int16_t* frame, int32_t& held) const {
    if (count == 0) return false;
    const auto taken = static_cast<int32_t>(lesser<size_t>(count, size - held));
    const int32_t skipped = clamp<int32_t>(-held, 0, taken);
    memcpy(frame + greater<int32_t>(held, 0), samples + skipped,
           sizeof(int16_t) * (taken - skipped));
    samples += taken;
    count -= taken;
    held += taken;
    return held == size;
  }

  // Keeps what the next frame shares with the complete one.
  void advance(int16_t* frame, int32_t& held) const {
    held = size - hop;
    if (held > 0) memmove(frame, frame + hop, sizeof(int16_t) * held);
  }
};

// Puts a frame's `bytes` in the place of the oldest in a ring.
struct KeepFrame {
  struct Params {
    int32_t frames;
    int32_t bytes;
    MIDGE_FIELDS(frames, bytes)
  };

  static void run(const Params& p, const uint8_t* frame, uint8_t* ring, int32_t* oldest) {
    memcpy(ring + *oldest * p.bytes, frame, p.bytes);
    if (++*oldest == p.frames) *oldest = 0;
  }

  static Work work(const Params& p) { return Work().with(Work::kGathered, p.bytes); }
};

// Copies a ring's frames in the order of time. Without `oldest`, the ring starts at its first.
struct ReadFrames {
  struct Params {
    int32_t frames;
    int32_t features;
    int32_t feature_bytes;
    bool by_columns;  // Whether the output is [features, frames].
    MIDGE_FIELDS(frames, features, feature_bytes, by_columns)
  };

  static void run(const Params& p, const uint8_t* ring, const int32_t* oldest, uint8_t* output) {
    const int32_t row_bytes = p.features * p.feature_bytes;
    const int32_t piece = p.by_columns ? p.feature_bytes : row_bytes;
    int32_t row = oldest != nullptr ? *oldest : 0;
    for (int32_t start = 0; start < row_bytes; start += piece) {
      for (int32_t i = 0; i < p.frames; ++i, output += piece) {
        memcpy(output, ring + (row * row_bytes + start), piece);
        if (++row == p.frames) row = 0;
      }
    }
  }

  static Work work(const Params& p) {
    const double count = static_cast<double>(p.frames) * p.features;
    return Work()
        .with(Work::kRuns, p.by_columns ? count : p.frames)
        .with(Work::kGathered, count * p.feature_bytes);
  }
};

MIDGE_HEADER_OF(KeepFrame, ReadFrames)

}  // namespace midge
