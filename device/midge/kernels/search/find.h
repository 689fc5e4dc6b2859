// Searches whose results vary in number. `found` is told how many, and zeros follow them.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/limits.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// Compares elements of any real type by their bits, but for a float's two zeros, which are equal.
struct ElementKeys {
  int32_t count;
  uint8_t element_bytes;  // At most 8.
  bool is_float;
  MIDGE_FIELDS(count, element_bytes, is_float)

  uint64_t at(const void* elements, int32_t index) const {
    uint64_t bits = 0;
    memcpy(&bits, static_cast<const uint8_t*>(elements) + index * element_bytes, element_bytes);
    return is_float && bits == uint64_t{1} << (8 * element_bytes - 1) ? 0 : bits;
  }
};

// The coordinates of the elements that are not zero. The output has room for `capacity` of them.
struct FindNonZero {
  struct Params {
    ElementKeys keys;
    int32_t dims[kMaxRank];
    int32_t rank;
    int32_t capacity;
    MIDGE_FIELDS(keys, dims, rank, capacity)
  };
  static void run(const Params& p, const void* input, int64_t* output, int32_t* found) {
    int32_t count = 0;
    for (int32_t i = 0; i < p.keys.count; ++i) {
      if (p.keys.at(input, i) == 0) continue;
      int32_t rest = i;
      for (int32_t axis = p.rank - 1; axis >= 0; rest /= p.dims[axis--]) {
        output[count * p.rank + axis] = rest % p.dims[axis];
      }
      ++count;
    }
    for (int32_t i = count * p.rank; i < p.capacity * p.rank; ++i) output[i] = 0;
    if (found != nullptr) *found = count;
  }
};

// The distinct values in the order in which they first come, and each element's place among them.
// The search is linear, and so needs no memory.
template <class Index>
struct FindUnique {
  using Params = ElementKeys;
  static void run(const Params& p, const void* input, void* values, Index* places, int32_t* found) {
    auto* distinct = static_cast<uint8_t*>(values);
    int32_t count = 0;
    for (int32_t i = 0; i < p.count; ++i) {
      const uint64_t key = p.at(input, i);
      int32_t place = 0;
      while (place < count && p.at(distinct, place) != key) ++place;
      if (place == count) {
        memcpy(distinct + count++ * p.element_bytes,
               static_cast<const uint8_t*>(input) + i * p.element_bytes, p.element_bytes);
      }
      places[i] = place;
    }
    memset(distinct + count * p.element_bytes, 0, (p.count - count) * p.element_bytes);
    *found = count;
  }
};

MIDGE_HEADER_OF(FindNonZero, FindUnique)

}  // namespace midge
