// Kernels that write where a tensor of indices says.
#pragma once

#include <float.h>
#include <stdint.h>
#include <string.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/indices.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/movement/fill.h"

namespace midge {

// Sums slices into a tensor of zeros. Integers wrap, so int8 can be taken as uint8.
template <class T, bool kIsBool = false>
struct ScatterSum {
  struct Params {
    Coordinates coordinates;
    int32_t slice_count;  // In elements, like the next.
    int32_t output_count;
    int32_t zero_point;
    MIDGE_FIELDS(coordinates, slice_count, output_count, zero_point)
  };
  static Outcome run(const Params& p, const void* indices, const T* updates, T* output) {
    const auto zero = static_cast<T>(p.zero_point);
    for (int32_t i = 0; i < p.output_count; ++i) output[i] = zero;
    for (int32_t entry = 0; entry < p.coordinates.count; ++entry) {
      const int32_t slice = p.coordinates.slice(indices, entry);
      if (slice < 0) return Outcome::kIndexOutOfRange;
      T* sums = output + slice * p.slice_count;
      for (int32_t i = 0; i < p.slice_count; ++i, ++updates) {
        sums[i] = kIsBool ? static_cast<T>(sums[i] != 0 || *updates != 0)
                          : wrapping_add(sums[i], wrapping_subtract(*updates, zero));
      }
    }
    return Outcome::kDone;
  }
};

// Sets single elements, and the rest to `fallback`. Of two values for one place, the later stays.
struct SparseToDense {
  struct Params {
    Coordinates coordinates;
    int32_t output_bytes;
    uint8_t element_bytes;
    uint8_t value_stride;  // 0 if there is one value for all.
    MIDGE_FIELDS(coordinates, output_bytes, element_bytes, value_stride)
  };
  static Outcome run(const Params& p, const void* indices, const void* values, const void* fallback,
                     void* output) {
    Filler(p.element_bytes, 0, fallback).fill(output, p.output_bytes);
    for (int32_t entry = 0; entry < p.coordinates.count; ++entry) {
      const int32_t place = p.coordinates.slice(indices, entry);
      if (place < 0) return Outcome::kIndexOutOfRange;
      memcpy(static_cast<uint8_t*>(output) + place * p.element_bytes,
             static_cast<const uint8_t*>(values) + entry * p.value_stride, p.element_bytes);
    }
    return Outcome::kDone;
  }
};

// From indices [outer, inner] to [outer, depth, inner]. An index out of range turns nothing on.
struct OneHot {
  struct Params {
    int32_t outer;
    int32_t depth;
    int32_t inner;
    uint8_t element_bytes;
    uint8_t index_bytes;
    MIDGE_FIELDS(outer, depth, inner, element_bytes, index_bytes)
  };
  static void run(const Params& p, const void* indices, const void* on, const void* off,
                  void* output) {
    Filler(p.element_bytes, 0, off).fill(output, p.outer * p.depth * p.inner * p.element_bytes);
    for (int32_t outer = 0; outer < p.outer; ++outer) {
      for (int32_t inner = 0; inner < p.inner; ++inner) {
        const int32_t index = read_index(indices, p.index_bytes, outer * p.inner + inner);
        if (!is_index_below(index, p.depth)) continue;
        const int32_t place = (outer * p.depth + index) * p.inner + inner;
        memcpy(static_cast<uint8_t*>(output) + place * p.element_bytes, on, p.element_bytes);
      }
    }
  }
};

// How a segment's rows are combined, and what an empty one holds, which is finite for floats too.
namespace segment {

template <class T>
struct Sum {
  static T empty() { return 0; }
  static T combine(T a, T b) { return wrapping_add(a, b); }
};
template <class T>
struct Product {
  static T empty() { return 1; }
  static T combine(T a, T b) { return wrapping_multiply(a, b); }
};
template <class T>
struct Greatest {
  static T empty() { return kIsFloat<T> ? static_cast<T>(-FLT_MAX) : lowest<T>(); }
  static T combine(T a, T b) { return greater(a, b); }
};
template <class T>
struct Least {
  static T empty() { return kIsFloat<T> ? static_cast<T>(FLT_MAX) : highest<T>(); }
  static T combine(T a, T b) { return lesser(a, b); }
};

}  // namespace segment

// Combines the rows that have the same id. `used`, if given, is told one more than the highest id.
template <class T, class Rule>
struct ReduceSegments {
  struct Params {
    int32_t rows;
    int32_t columns;
    int32_t segments;
    uint8_t index_bytes;
    bool drops_negative;
    MIDGE_FIELDS(rows, columns, segments, index_bytes, drops_negative)
  };
  static Outcome run(const Params& p, const T* input, const void* ids, T* output, int32_t* used) {
    for (int32_t i = 0; i < p.segments * p.columns; ++i) output[i] = Rule::empty();
    int32_t highest_id = -1;
    for (int32_t row = 0; row < p.rows; ++row, input += p.columns) {
      const int32_t id = read_index(ids, p.index_bytes, row);
      if (id < 0 && p.drops_negative) continue;
      if (!is_index_below(id, p.segments)) return Outcome::kIndexOutOfRange;
      highest_id = greater(highest_id, id);
      T* results = output + id * p.columns;
      for (int32_t i = 0; i < p.columns; ++i) results[i] = Rule::combine(results[i], input[i]);
    }
    if (used != nullptr) *used = highest_id + 1;
    return Outcome::kDone;
  }
};

MIDGE_HEADER_OF(ScatterSum, SparseToDense, OneHot, segment::Sum, segment::Product,
                segment::Greatest, segment::Least, ReduceSegments)

}  // namespace midge
