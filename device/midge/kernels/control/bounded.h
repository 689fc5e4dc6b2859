// Kernels for tensors whose number of rows depends on data. Such a tensor has room for the most
// that it can have, and an int32 beside it says how many it does have.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/kernels/core/kernel.h"

namespace midge {

// Gives a tensor the rows of the one that it was computed from, and zeros after them.
struct InheritRows {
  struct Params {
    int32_t capacity;
    uint32_t row_bytes;
    MIDGE_FIELDS(capacity, row_bytes)
  };
  static void run(const Params& p, const int32_t* source_rows, void* output, int32_t* rows) {
    *rows = *source_rows;
    memset(static_cast<uint8_t*>(output) + *rows * p.row_bytes, 0,
           (p.capacity - *rows) * p.row_bytes);
  }
};

// Adds a part to a concatenation that has `*rows` so far. Without `part_rows`, the part is full.
struct AppendRows {
  struct Params {
    int32_t part_capacity;
    int32_t capacity;
    uint32_t row_bytes;
    bool is_tail;    // The part's rows are the last of its memory.
    bool must_fill;  // The output has to be full afterwards.
    MIDGE_FIELDS(part_capacity, capacity, row_bytes, is_tail, must_fill)
  };
  static Outcome run(const Params& p, const void* part, const int32_t* part_rows, void* output,
                     int32_t* rows) {
    const int32_t count = part_rows != nullptr ? *part_rows : p.part_capacity;
    const int32_t room = p.capacity - *rows;
    if (p.must_fill ? count != room : count > room) return Outcome::kShapeMismatch;
    const int32_t first = p.is_tail ? p.part_capacity - count : 0;
    memcpy(static_cast<uint8_t*>(output) + *rows * p.row_bytes,
           static_cast<const uint8_t*>(part) + first * p.row_bytes, count * p.row_bytes);
    *rows += count;
    return Outcome::kDone;
  }
};

// The first rows of `head`, then `item`, then the last rows of `tail`, which must make as many as
// either has room for. Where both are the output's own memory, only the item moves.
struct SpliceRows {
  struct Params {
    int32_t capacity;
    int32_t item_rows;
    uint32_t row_bytes;
    MIDGE_FIELDS(capacity, item_rows, row_bytes)
  };
  static int32_t output_lead(const Params& /*p*/, int operand) {
    return operand == 0 || operand == 1 ? 0 : kNoOverlap;
  }
  static Outcome run(const Params& p, const void* head, const void* tail, const void* item,
                     const int32_t* head_rows, const int32_t* tail_rows, void* output) {
    if (*head_rows + p.item_rows != p.capacity - *tail_rows) return Outcome::kShapeMismatch;
    const uint32_t item_start = *head_rows * p.row_bytes;
    const uint32_t tail_start = item_start + p.item_rows * p.row_bytes;
    auto* to = static_cast<uint8_t*>(output);
    if (head != output) memmove(to, head, item_start);
    memcpy(to + item_start, item, tail_start - item_start);
    if (tail != output) {
      memmove(to + tail_start, static_cast<const uint8_t*>(tail) + tail_start,
              *tail_rows * p.row_bytes);
    }
    return Outcome::kDone;
  }
};

MIDGE_HEADER_OF(InheritRows, AppendRows, SpliceRows)

}  // namespace midge
