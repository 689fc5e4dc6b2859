// Kernels that move the true rows of a tensor whose number of rows depends on data.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/memory.h"
#include "midge/kernels/core/indices.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/movement/fill.h"
#include "midge/kernels/movement/slice.h"

namespace midge {

// The first `*rows` rows of the input, and then `filler` up to the capacity. With a `count_offset`,
// the number of rows goes there: as part of the one output, so that it can take the input's place.
struct KeepRows {
  struct Params {
    int64_t filler;  // An element, in its low bytes.
    int32_t least;
    int32_t capacity;
    uint32_t row_bytes;
    uint32_t count_offset;
    uint8_t element_bytes;
    MIDGE_FIELDS(filler, least, capacity, row_bytes, count_offset, element_bytes)
  };
  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }
  static Outcome run(const Params& p, const void* input, const int32_t* rows, void* output) {
    const int32_t count = *rows;
    if (count < p.least || count > p.capacity) return Outcome::kShapeMismatch;
    auto* to = static_cast<uint8_t*>(output);
    if (input != output) memmove(to, input, count * p.row_bytes);
    Filler(p.element_bytes, 0, &p.filler)
        .fill(to + count * p.row_bytes, (p.capacity - count) * p.row_bytes);
    if (p.count_offset != 0) store_unaligned(to + p.count_offset, count);
    return Outcome::kDone;
  }
};

// Puts rows of `*value` before and after the input's, as many as two of `margins` say, and tells
// `total` the sum. Without `rows` the input is full, and without `value` the padding is `zero`.
struct PadRows {
  struct Params {
    int32_t input_capacity;
    int32_t capacity;
    uint32_t row_bytes;
    uint32_t zero;
    uint8_t position;
    uint8_t index_bytes;
    uint8_t element_bytes;
    MIDGE_FIELDS(input_capacity, capacity, row_bytes, zero, position, index_bytes, element_bytes)
  };
  static Outcome run(const Params& p, const void* input, const int32_t* rows, const void* margins,
                     const void* value, void* output, int32_t* total) {
    const int32_t count = rows != nullptr ? *rows : p.input_capacity;
    const int32_t before = read_index(margins, p.index_bytes, p.position);
    const int32_t after = read_index(margins, p.index_bytes, p.position + 1);
    if (before < 0 || after < 0) return Outcome::kOutsideDomain;
    if (int64_t{before} + count + after > p.capacity) return Outcome::kShapeMismatch;
    const Filler filler(p.element_bytes, p.zero, value);
    uint8_t* const middle = filler.fill(output, before * p.row_bytes);
    memcpy(middle, input, count * p.row_bytes);
    filler.fill(middle + count * p.row_bytes, after * p.row_bytes);
    *total = before + count + after;
    return Outcome::kDone;
  }
};

// A DynamicSlice of an input that has `*input_rows` along the row axis, if that is given.
struct SliceRows {
  using Params = DynamicSlice::Params;
  static Outcome run(const Params& p, const void* input, const int32_t* input_rows,
                     const void* begins, const void* ends, void* output, int32_t* rows) {
    Params now = p;
    if (input_rows != nullptr) now.axes[p.row_axis].size = *input_rows;
    return DynamicSlice::run(now, input, begins, ends, output, rows);
  }
};

MIDGE_HEADER_OF(KeepRows, PadRows, SliceRows)

}  // namespace midge
