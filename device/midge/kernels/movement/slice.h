// Slices whose place is only known at run time. Constant ones use SliceAxis::cut() at load.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/limits.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/indices.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/movement/strided_copy.h"

namespace midge {

// The part of an axis that a slice takes. The count is -1 if it was asked for what is not there.
struct Cut {
  int32_t start;
  int32_t count;
};

// What the second number of a slice's pair means.
enum class SliceEnd : uint8_t {
  kIndex,   // Where to stop. Like the beginning, it is clamped and may count from the back.
  kOffset,  // The same, but counted from the beginning.
  kOpen,    // Nothing: the slice goes on while it can.
  kSingle,  // Nothing: one element is taken, and must exist.
  kSize,    // How many to take, or -1 for the rest. Nothing is clamped.
};

struct SliceAxis {
  int32_t size;
  int32_t step;   // Not 0.
  int32_t count;  // What was planned for.
  int8_t entry;   // Where the two index tensors have this axis, or -1 if it is taken whole.
  bool open_begin;
  SliceEnd end;
  MIDGE_FIELDS(size, step, count, entry, open_begin, end)

  Cut cut(int32_t begin_value, int32_t end_value) const {
    if (end == SliceEnd::kSize) {
      if (begin_value < 0 || begin_value > size) return {0, -1};
      const int32_t rest = size - begin_value;
      if (end_value == -1) return {begin_value, rest};
      return {begin_value, end_value >= 0 && end_value <= rest ? end_value : -1};
    }
    // One past the end is -1 when going backwards.
    const int32_t low = step > 0 ? 0 : -1;
    const int32_t high = size + low;
    int32_t start = open_begin ? (step > 0 ? low : high) : from_front(begin_value);
    if (end == SliceEnd::kSingle) return {start, is_index_below(start, size) ? 1 : -1};
    start = clamp(start, low, high);
    int32_t stop = step > 0 ? high : low;
    if (end == SliceEnd::kIndex) stop = clamp(from_front(end_value), low, high);
    if (end == SliceEnd::kOffset) stop = start + clamp(end_value, low - start, high - start);
    if (step > 0) return {start, stop > start ? (stop - start - 1) / step + 1 : 0};
    return {start, stop < start ? (stop - start + 1) / step + 1 : 0};
  }

  Cut cut(const void* begins, const void* ends, int32_t index_bytes) const {
    if (entry < 0) return {0, size};
    return cut(read_index(begins, index_bytes, entry), read_index(ends, index_bytes, entry));
  }

  int32_t from_front(int32_t index) const { return index < 0 ? index + size : index; }
};

// Each axis must give the count that was planned, except that with `rows`, the row axis may give
// less: `rows` is told how many. If it is the first, zeros follow. Without an output, that is all
// it does.
struct DynamicSlice {
  struct Params {
    SliceAxis axes[kMaxRank];
    uint8_t rank;
    uint8_t element_bytes;
    uint8_t index_bytes;
    uint8_t row_axis;
    MIDGE_FIELDS(axes, rank, element_bytes, index_bytes, row_axis)
  };
  static Outcome run(const Params& p, const void* input, const void* begins, const void* ends,
                     void* output, int32_t* rows) {
    CopyGrid grid(p.element_bytes);
    int32_t offset = 0;
    int32_t input_bytes = p.element_bytes;  // Of the axes so far.
    int32_t output_bytes = p.element_bytes;
    int32_t unused_bytes = 0;
    for (int i = p.rank - 1; i >= 0; --i) {
      const SliceAxis& axis = p.axes[i];
      const Cut cut = axis.cut(begins, ends, p.index_bytes);
      if (cut.count < 0) return Outcome::kIndexOutOfRange;
      const bool varies = i == p.row_axis && rows != nullptr;
      if (varies ? cut.count > axis.count : cut.count != axis.count) return Outcome::kShapeMismatch;
      if (varies) *rows = cut.count;
      if (cut.count > 0) offset += cut.start * input_bytes;
      grid.wrap({cut.count, cut.count > 1 ? axis.step * input_bytes : 0, output_bytes});
      unused_bytes = (axis.count - cut.count) * output_bytes;
      input_bytes *= axis.size;
      output_bytes *= cut.count;
    }
    if (output == nullptr) return Outcome::kDone;
    grid.copy(static_cast<const uint8_t*>(input) + offset, static_cast<uint8_t*>(output));
    memset(static_cast<uint8_t*>(output) + output_bytes, 0, unused_bytes);
    return Outcome::kDone;
  }
};

// The input with a box of it replaced. A box that would stick out is moved back inside.
struct UpdateSlice {
  struct Params {
    int32_t dims[kMaxRank];
    int32_t update_dims[kMaxRank];
    uint8_t rank;
    uint8_t element_bytes;
    uint8_t index_bytes;
    MIDGE_FIELDS(dims, update_dims, rank, element_bytes, index_bytes)
  };
  static int32_t output_lead(const Params& /*p*/, int operand) {
    return operand == 0 ? 0 : kNoOverlap;
  }
  static void run(const Params& p, const void* input, const void* update, const void* starts,
                  void* output) {
    CopyGrid grid(p.element_bytes);
    int32_t offset = 0;
    int32_t bytes = p.element_bytes;  // Of the axes so far.
    int32_t update_bytes = p.element_bytes;
    for (int axis = p.rank - 1; axis >= 0; --axis) {
      const int32_t count = p.update_dims[axis];
      const int32_t start = read_index(starts, p.index_bytes, axis);
      if (count > 0) offset += clamp<int32_t>(start, 0, p.dims[axis] - count) * bytes;
      grid.wrap({count, update_bytes, bytes});
      bytes *= p.dims[axis];
      update_bytes *= count;
    }
    if (input != output) memmove(output, input, bytes);
    grid.copy(static_cast<const uint8_t*>(update), static_cast<uint8_t*>(output) + offset);
  }
};

MIDGE_HEADER_OF(DynamicSlice, UpdateSlice)

}  // namespace midge
