// Expands compressed constants. Word is an unsigned integer of the elements' size. The codes and
// the tables stay in the model, where they may have any alignment.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/memory.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// `count` bits, at most 16, from a stream whose bytes start with their highest bit. Past the
// stream's end they are 0.
inline uint32_t bits_at(const uint8_t* stream, uint32_t stream_bytes, uint64_t position,
                        uint32_t count) {
  const auto first = static_cast<uint32_t>(position / 8);
  uint32_t window = 0;
  for (uint32_t at = first; at < first + 3; ++at)
    window = window << 8 | (at < stream_bytes ? stream[at] : 0);
  return window >> (24 - position % 8 - count) & ((1U << count) - 1);
}

// The elements of a tensor are `count / run` runs, which go through its channels in turn.
struct Coding {
  int32_t count;
  int32_t run;
  int32_t channels;
  uint32_t code_bytes;
  uint32_t table_entries;
  MIDGE_FIELDS(count, run, channels, code_bytes, table_entries)

  int32_t channel_of(int32_t element) const { return element / run % channels; }
};

// Each code is an index into its channel's table.
template <class Word>
struct DecodeLookup {
  struct Params {
    Coding coding;
    uint32_t index_bits;
    uint32_t channel_entries;
    MIDGE_FIELDS(coding, index_bits, channel_entries)
  };

  static Outcome run(const Params& p, const uint8_t* codes, const void* table, Word* output) {
    for (int32_t i = 0; i < p.coding.count; ++i) {
      const uint32_t code = bits_at(codes, p.coding.code_bytes,
                                    static_cast<uint64_t>(i) * p.index_bits, p.index_bits);
      const uint32_t index = p.coding.channel_of(i) * p.channel_entries + code;
      if (index >= p.coding.table_entries) return Outcome::kIndexOutOfRange;
      output[i] = load_unaligned<Word>(table, index);
    }
    return Outcome::kDone;
  }
};

// A bit for each element: 1 takes the next stored value, and 0 the channel's 64-bit zero point.
template <class Word>
struct DecodePruned {
  using Params = Coding;

  static Outcome run(const Params& p, const uint8_t* codes, const void* values,
                     const void* zero_points, Word* output) {
    uint32_t next = 0;
    for (int32_t i = 0; i < p.count; ++i) {
      if (bits_at(codes, p.code_bytes, i, 1) != 0) {
        if (next == p.table_entries) return Outcome::kIndexOutOfRange;
        output[i] = load_unaligned<Word>(values, next++);
      } else {
        output[i] = zero_points != nullptr
                        ? static_cast<Word>(load_unaligned<int64_t>(zero_points, p.channel_of(i)))
                        : 0;
      }
    }
    return Outcome::kDone;
  }
};

// Some bits index a table of entries, each of which is, from its highest bit,
//
//   1 | how many of those bits were the symbol's | the symbol
//   0 | how many bits index the next table, less 1 | how far on that table starts
template <class Word, class Entry>
struct DecodeHuffman {
  struct Params {
    Coding coding;
    uint32_t first_bits;
    MIDGE_FIELDS(coding, first_bits)
  };

  static Outcome run(const Params& p, const uint8_t* codes, const void* table, Word* output) {
    constexpr int kValueBits = 8 * sizeof(Entry) - 5;
    uint64_t position = 0;
    uint32_t bits = p.first_bits;
    uint32_t index = 0;
    for (int32_t i = 0; i < p.coding.count;) {
      if (position / 8 > p.coding.code_bytes) return Outcome::kIndexOutOfRange;
      index += bits_at(codes, p.coding.code_bytes, position, bits);
      if (index >= p.coding.table_entries) return Outcome::kIndexOutOfRange;
      const uint32_t entry = load_unaligned<Entry>(table, index);
      const uint32_t length = entry >> kValueBits & 15;
      const bool is_symbol = entry >> (kValueBits + 4) != 0;
      if (is_symbol) output[i++] = static_cast<Word>(entry);
      position += is_symbol && length < bits ? length : bits;
      bits = is_symbol ? p.first_bits : length + 1;
      index = is_symbol ? 0 : index + (entry & ((1U << kValueBits) - 1));
    }
    return Outcome::kDone;
  }
};

MIDGE_HEADER_OF(DecodeLookup, DecodePruned, DecodeHuffman)

}  // namespace midge
