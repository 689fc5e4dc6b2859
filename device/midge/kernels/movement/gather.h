// Kernels that read where a tensor of indices says.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/half.h"
#include "midge/base/memory.h"
#include "midge/base/numeric.h"
#include "midge/kernels/core/indices.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// From [batches, outer, size, slice] and indices [batches, count] to [batches, outer, count,
// slice].
struct Gather {
  struct Params {
    int32_t batches;
    int32_t outer;
    int32_t size;
    int32_t count;
    int32_t slice_bytes;
    int32_t index_bytes;
    MIDGE_FIELDS(batches, outer, size, count, slice_bytes, index_bytes)
  };
  static Outcome run(const Params& p, const void* input, const void* indices, void* output) {
    const auto* from = static_cast<const uint8_t*>(input);
    auto* to = static_cast<uint8_t*>(output);
    for (int32_t batch = 0; batch < p.batches; ++batch) {
      for (int32_t outer = 0; outer < p.outer; ++outer, from += p.size * p.slice_bytes) {
        for (int32_t i = 0; i < p.count; ++i, to += p.slice_bytes) {
          const int32_t index = read_index(indices, p.index_bytes, batch * p.count + i);
          if (!is_index_below(index, p.size)) return Outcome::kIndexOutOfRange;
          memcpy(to, from + index * p.slice_bytes, p.slice_bytes);
        }
      }
    }
    return Outcome::kDone;
  }
};

struct GatherNd {
  struct Params {
    Coordinates coordinates;
    int32_t slice_bytes;
    MIDGE_FIELDS(coordinates, slice_bytes)
  };
  static Outcome run(const Params& p, const void* input, const void* indices, void* output) {
    auto* to = static_cast<uint8_t*>(output);
    for (int32_t i = 0; i < p.coordinates.count; ++i, to += p.slice_bytes) {
      const int32_t slice = p.coordinates.slice(indices, i);
      if (slice < 0) return Outcome::kIndexOutOfRange;
      memcpy(to, static_cast<const uint8_t*>(input) + slice * p.slice_bytes, p.slice_bytes);
    }
    return Outcome::kDone;
  }
};

// Rows of a table of signed codes, packed from the low bits up, as real numbers. Each `block` codes
// of a row share a scale.
struct GatherDequantized {
  struct Params {
    int32_t count;
    int32_t rows;
    int32_t columns;
    int32_t block;
    int32_t scales_per_row;  // 0 if the whole table has one.
    uint8_t bits;            // 2, 4 or 8.
    uint8_t scale_bytes;     // A float16 or a float32.
    uint8_t index_bytes;
    MIDGE_FIELDS(count, rows, columns, block, scales_per_row, bits, scale_bytes, index_bytes)
  };
  static Outcome run(const Params& p, const uint8_t* table, const void* scales, const void* indices,
                     float* output) {
    const int per_byte_log2 = p.bits == 8 ? 0 : p.bits == 4 ? 1 : 2;
    const int32_t sign = 1 << (p.bits - 1);
    for (int32_t i = 0; i < p.count; ++i) {
      const int32_t row = read_index(indices, p.index_bytes, i);
      if (!is_index_below(row, p.rows)) return Outcome::kIndexOutOfRange;
      uint32_t at = row * p.columns;
      const uint32_t row_end = at + p.columns;
      for (int32_t which = row * p.scales_per_row; at < row_end; ++which) {
        const float scale = p.scale_bytes == 2
                                ? half_to_float(load_unaligned<uint16_t>(scales, which))
                                : load_unaligned<float>(scales, which);
        for (const uint32_t end = at + p.block; at < end; ++at) {
          const int32_t code = table[at >> per_byte_log2] >> (at * p.bits % 8) & (2 * sign - 1);
          *output++ = static_cast<float>((code ^ sign) - sign) * integer_factor(scale);
        }
      }
    }
    return Outcome::kDone;
  }
};

// In [outer, first, middle, second, slice], one of `first` and `second` is the batch and the other
// the sequence. Each batch has the start of its sequence reversed, for its own length.
struct ReverseSequence {
  struct Params {
    int32_t outer;
    int32_t first;
    int32_t middle;
    int32_t second;
    int32_t slice_bytes;
    uint8_t index_bytes;
    bool batch_first;
    MIDGE_FIELDS(outer, first, middle, second, slice_bytes, index_bytes, batch_first)
  };
  static Outcome run(const Params& p, const void* input, const void* lengths, void* output) {
    const int32_t step_bytes = p.batch_first ? p.slice_bytes : p.middle * p.second * p.slice_bytes;
    const int32_t steps = p.batch_first ? p.second : p.first;
    int32_t at = 0;
    for (int32_t line = 0; line < p.outer * p.first * p.middle; ++line) {
      const int32_t first = line / p.middle % p.first;
      for (int32_t second = 0; second < p.second; ++second, at += p.slice_bytes) {
        const int32_t length = read_index(lengths, p.index_bytes, p.batch_first ? first : second);
        if (length < 0 || length > steps) return Outcome::kIndexOutOfRange;
        const int32_t step = p.batch_first ? second : first;
        const int32_t source = step < length ? length - 1 - step : step;
        memcpy(static_cast<uint8_t*>(output) + at,
               static_cast<const uint8_t*>(input) + (at + (source - step) * step_bytes),
               p.slice_bytes);
      }
    }
    return Outcome::kDone;
  }
};

MIDGE_HEADER_OF(Gather, GatherNd, GatherDequantized, ReverseSequence)

}  // namespace midge
