// StableHLO's gather and scatter. Unlike those of gather.h and scatter.h, they move boxes of any
// size, lay them out in any order of axes, and take no index for an error.
//
// Both connect a *sparse* tensor, in which each vector of indices says where one window starts,
// with a *dense* one, which holds just the windows. Each axis of the dense tensor runs either along
// a window or from one window to the next.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/limits.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/indices.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/movement/strided_copy.h"
#include "midge/kernels/reduce/combining.h"

namespace midge {

// An axis of the sparse tensor.
struct IndexedAxis {
  int32_t size;
  int32_t window;        // From 1 to `size`.
  int32_t dense_stride;  // In bytes.
  int32_t index_at;      // In elements, from the first of a vector. -1 if windows start at 0.
  MIDGE_FIELDS(size, window, dense_stride, index_at)
};

struct IndexedWindows {
  // From one window to the next, innermost first: in the indices, and in the dense tensor.
  CopyAxis places[kMaxRank];
  IndexedAxis axes[kMaxRank];  // Innermost first.
  uint8_t place_rank;
  uint8_t rank;
  uint8_t element_bytes;
  uint8_t index_bytes;
  MIDGE_FIELDS(places, axes, place_rank, rank, element_bytes, index_bytes)

  int32_t start(const IndexedAxis& axis, const uint8_t* vector) const {
    return axis.index_at < 0 ? 0 : read_index(vector, index_bytes, axis.index_at);
  }

  // Calls visit(its vector of indices, its first byte in the dense tensor) for each window.
  template <class Visit>
  void for_each(const void* indices, void* dense, Visit visit) const {
    for_each_point(places, 0, place_rank, static_cast<const uint8_t*>(indices),
                   static_cast<uint8_t*>(dense), visit);
  }
};

// A window that would stick out is moved back inside. The output is not empty.
struct GatherWindows {
  using Params = IndexedWindows;
  static void run(const Params& p, const void* input, const void* indices, void* output) {
    CopyGrid window(p.element_bytes);
    int32_t strides[kMaxRank];
    int32_t bytes = p.element_bytes;
    for (int i = 0; i < p.rank; bytes *= p.axes[i++].size) {
      strides[i] = bytes;
      window.wrap({p.axes[i].window, bytes, p.axes[i].dense_stride});
    }
    p.for_each(indices, output, [&](const uint8_t* vector, uint8_t* to) {
      const auto* from = static_cast<const uint8_t*>(input);
      for (int i = 0; i < p.rank; ++i) {
        const IndexedAxis& axis = p.axes[i];
        from += clamp<int32_t>(p.start(axis, vector), 0, axis.size - axis.window) * strides[i];
      }
      window.copy(from, to);
    });
  }
};

// The input, with each window of the updates combined into it in turn. What sticks out is dropped.
// The updates are not empty.
template <class T>
struct ScatterWindows {
  struct Params {
    IndexedWindows windows;
    uint32_t bytes;  // Of the input.
    Combiner combiner;
    MIDGE_FIELDS(windows, bytes, combiner)
  };
  static int32_t output_lead(const Params& /*p*/, int operand) {
    return operand == 0 ? 0 : kNoOverlap;
  }
  static void run(const Params& p, const T* input, const void* indices, const T* updates,
                  T* output) {
    if (input != output) memmove(output, input, p.bytes);
    // The walk only adds offsets to the pointer.
    p.windows.for_each(indices, const_cast<T*>(updates),
                       [&](const uint8_t* vector, const uint8_t* update) {
                         combine_window(p, vector, update, reinterpret_cast<uint8_t*>(output));
                       });
  }

 private:
  static void combine_window(const Params& p, const uint8_t* vector, const uint8_t* update,
                             uint8_t* output) {
    CopyAxis box[kMaxRank];
    box[0] = {1, 0, 0};
    int depth = 0;
    int32_t stride = sizeof(T);
    for (int i = 0; i < p.windows.rank; stride *= p.windows.axes[i++].size) {
      const IndexedAxis& axis = p.windows.axes[i];
      const int32_t start = p.windows.start(axis, vector);
      if (start <= -axis.window || start >= axis.size) return;
      const int32_t first = greater<int32_t>(start, 0);
      const int32_t count = lesser(start + axis.window, axis.size) - first;
      update += (first - start) * axis.dense_stride;
      output += first * stride;
      if (count > 1) box[depth++] = {count, axis.dense_stride, stride};
    }
    const Combining<T> op = {0, p.combiner};
    const CopyAxis line = box[0];
    for_each_point(box, 1, greater(depth, 1), update, output,
                   [=](const uint8_t* from, uint8_t* to) {
                     for (int32_t i = 0; i < line.count; ++i) {
                       T& old = *reinterpret_cast<T*>(to + i * line.to_stride);
                       old = op.add(old, *reinterpret_cast<const T*>(from + i * line.from_stride));
                     }
                   });
  }
};

MIDGE_HEADER_OF(GatherWindows, ScatterWindows)

}  // namespace midge
