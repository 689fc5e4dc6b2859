// Kernels that remember part of a stream from one invocation to the next. Each row is a stream of
// its own. A frame that is not yet complete is all zeros, where TFLM leaves it unwritten.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// Drops the oldest of the `size` values in `history` to make room for `count` new ones.
template <class T>
void shift_in(T* history, int32_t size, const T* input, int32_t count) {
  const int32_t taken = lesser(count, size);
  memmove(history, history + taken, sizeof(T) * (size - taken));
  memmove(history + (size - taken), input + (count - taken), sizeof(T) * taken);
}

// Copies the first `count` values of a stream: the `size` in `history`, and then `input`.
template <class T>
void read_oldest(const T* history, int32_t size, const T* input, int32_t count, T* output) {
  const int32_t old = lesser(count, size);
  memcpy(output, history, sizeof(T) * old);
  memcpy(output + old, input, sizeof(T) * (count - old));
}

// The state has `delay` samples for each row.
struct DelaySamples {
  struct Params {
    int32_t rows;
    int32_t samples;
    int32_t delay;
    MIDGE_FIELDS(rows, samples, delay)
  };

  static void run(const Params& p, const int16_t* input, int16_t* output, int16_t* history) {
    for (int32_t row = 0; row < p.rows; ++row) {
      read_oldest(history, p.delay, input, p.samples, output);
      shift_in(history, p.delay, input, p.samples);
      input += p.samples;
      output += p.samples;
      history += p.delay;
    }
  }
};

// Gives a frame of `size` samples for every `step` new ones. `history` has `kept` for each row.
struct CutFrames {
  struct Params {
    int32_t rows;
    int32_t frames;
    int32_t size;
    int32_t step;
    int32_t kept;
    int32_t incomplete;  // How many frames at the start of a stream.
    MIDGE_FIELDS(rows, frames, size, step, kept, incomplete)
  };

  static void run(const Params& p, const int16_t* input, int16_t* output, uint8_t* valid,
                  int16_t* history, int32_t* skipped) {
    const int32_t skip = lesser(p.incomplete - *skipped, p.frames);
    *skipped += skip;
    *valid = skip == 0 ? 1 : 0;
    for (int32_t row = 0; row < p.rows; ++row, history += p.kept) {
      for (int32_t frame = 0; frame < p.frames; ++frame, input += p.step, output += p.size) {
        if (frame < skip) {
          memset(output, 0, sizeof(int16_t) * p.size);
        } else {
          read_oldest(history, p.kept, input, p.size, output);
        }
        shift_in(history, p.kept, input, p.step);
      }
    }
  }
};

// Adds up frames that start `step` samples apart. The state has size - step sums for each row.
template <class T>
struct OverlapAdd {
  struct Params {
    int32_t rows;
    int32_t frames;
    int32_t size;
    int32_t step;
    MIDGE_FIELDS(rows, frames, size, step)
  };

  static void run(const Params& p, const T* input, T* output, T* sums) {
    const int32_t kept = p.size - p.step;
    for (int32_t row = 0; row < p.rows; ++row, sums += kept) {
      for (int32_t frame = 0; frame < p.frames; ++frame, input += p.size) {
        const auto total = [&](int32_t i) { return i < kept ? add(sums[i], input[i]) : input[i]; };
        for (int32_t i = 0; i < p.step; ++i) *output++ = total(i);
        for (int32_t i = 0; i < kept; ++i) sums[i] = total(p.step + i);
      }
    }
  }

 private:
  static float add(float a, float b) { return a + b; }
  static int16_t add(int16_t a, int16_t b) { return saturate<int16_t>(int32_t{a} + b); }
};

// Gives the last `size` values, each time that `step` more have come. The stream starts as though
// its first input had come `first_copies` times.
struct StackFrames {
  struct Params {
    int32_t channels;
    int32_t size;  // These two are multiples of `channels`.
    int32_t step;
    int32_t first_copies;
    MIDGE_FIELDS(channels, size, step, first_copies)
  };

  // `missing` is how many values the next stack lacks, and 0 before the stream starts.
  static void run(const Params& p, const int16_t* input, int16_t* output, uint8_t* valid,
                  int16_t* stack, int32_t* missing) {
    const int32_t copies = *missing == 0 ? p.first_copies : 1;
    if (*missing == 0) *missing = p.size;
    for (int32_t i = 0; i < copies; ++i, *missing -= p.channels)
      memcpy(stack + (p.size - *missing), input, sizeof(int16_t) * p.channels);
    *valid = *missing == 0 ? 1 : 0;
    if (*missing != 0) {
      memset(output, 0, sizeof(int16_t) * p.size);
      return;
    }
    memcpy(output, stack, sizeof(int16_t) * p.size);
    memcpy(stack, output + p.step, sizeof(int16_t) * (p.size - p.step));
    *missing = p.step;
  }
};

// Keeps the last `size` bytes of each row, which gets `count` new ones.
struct KeepLatest {
  struct Params {
    int32_t rows;
    int32_t size;
    int32_t count;
    MIDGE_FIELDS(rows, size, count)
  };

  static void run(const Params& p, const int8_t* input, int8_t* history) {
    for (int32_t row = 0; row < p.rows; ++row, input += p.count, history += p.size)
      shift_in(history, p.size, input, p.count);
  }
};

// `due` is true once in every `period` runs, at the last of them.
struct CountPeriod {
  struct Params {
    int32_t period;
    MIDGE_FIELDS(period)
  };

  static void run(const Params& p, uint8_t* due, int32_t* runs) {
    if (++*runs == p.period) *runs = 0;
    *due = *runs == 0 ? 1 : 0;
  }
};

MIDGE_HEADER_OF(DelaySamples, CutFrames, OverlapAdd, StackFrames, KeepLatest, CountPeriod)

}  // namespace midge
