// Kernels that work out and check the numbers of rows of the tensors of bounded.h.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/indices.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// A number of rows from one of some integers: (it - first) * times / per, which must be whole.
struct ReadRows {
  struct Params {
    int32_t position;
    int32_t first;
    int32_t most;  // Of it - first. Multiplied by `times`, that fits 32 bits.
    int32_t times;
    int32_t per;
    uint8_t index_bytes;
    MIDGE_FIELDS(position, first, most, times, per, index_bytes)
  };
  static Outcome run(const Params& p, const void* sizes, int32_t* rows) {
    const int64_t size = int64_t{read_index(sizes, p.index_bytes, p.position)} - p.first;
    if (size < 0 || size > p.most) return Outcome::kShapeMismatch;
    const int32_t scaled = static_cast<int32_t>(size) * p.times;
    *rows = scaled / p.per;
    return scaled % p.per == 0 ? Outcome::kDone : Outcome::kShapeMismatch;
  }
};

enum class RowRelation : uint8_t { kEqual, kEqualOrOne, kAtLeast };

// Fails unless `*rows` is so related to `*other`, or without that to `fixed`.
struct CompareRows {
  struct Params {
    int32_t fixed;
    RowRelation relation;
    MIDGE_FIELDS(fixed, relation)
  };
  static Outcome run(const Params& p, const int32_t* rows, const int32_t* other) {
    const int32_t wanted = other != nullptr ? *other : p.fixed;
    if (p.relation == RowRelation::kAtLeast)
      return *rows >= wanted ? Outcome::kDone : Outcome::kIndexOutOfRange;
    const bool repeats = p.relation == RowRelation::kEqualOrOne && *rows == 1;
    return *rows == wanted || repeats ? Outcome::kDone : Outcome::kShapeMismatch;
  }
};

// Checks sizes that came from data against those that were planned for.
struct ExpectSizes {
  struct Params {
    uint32_t checked;  // A bit for each position.
    uint8_t index_bytes;
    MIDGE_FIELDS(checked, index_bytes)
  };
  static Outcome run(const Params& p, const void* sizes, const void* planned) {
    for (int32_t i = 0; p.checked >> i != 0; ++i) {
      if ((p.checked >> i & 1) != 0 &&
          read_index(sizes, p.index_bytes, i) != read_index(planned, p.index_bytes, i)) {
        return Outcome::kShapeMismatch;
      }
    }
    return Outcome::kDone;
  }
};

// Fails if an index, at `first` or every `step` from there, is past the true rows.
struct ExpectTrueRows {
  struct Params {
    int32_t first;
    int32_t step;
    int32_t end;
    int32_t least_rows;  // So many count as true, even if there are fewer.
    uint8_t index_bytes;
    MIDGE_FIELDS(first, step, end, least_rows, index_bytes)
  };
  static Outcome run(const Params& p, const void* indices, const int32_t* rows) {
    const int32_t limit = greater(*rows, p.least_rows);
    for (int32_t i = p.first; i < p.end; i += p.step) {
      if (read_index(indices, p.index_bytes, i) >= limit) return Outcome::kIndexOutOfRange;
    }
    return Outcome::kDone;
  }
};

MIDGE_HEADER_OF(ReadRows, CompareRows, ExpectSizes, ExpectTrueRows)

}  // namespace midge
