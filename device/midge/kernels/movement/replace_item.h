#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/kernels/core/indices.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/core/work.h"

namespace midge {

// A list with one of its items replaced. Where the output is the list's own memory, only the item
// moves. UpdateSlice would hide an index that is out of range, by moving it back inside.
struct ReplaceItem {
  struct Params {
    int32_t length;
    uint32_t item_bytes;
    MIDGE_FIELDS(length, item_bytes)
  };
  static int32_t output_lead(const Params& /*p*/, int operand) {
    return operand == 0 ? 0 : kNoOverlap;
  }
  static Work work(const Params& p) { return Work().with(Work::kOutputs, p.item_bytes); }
  static Outcome run(const Params& p, const void* list, const int32_t* index, const void* item,
                     void* output) {
    if (!is_index_below(*index, p.length)) return Outcome::kIndexOutOfRange;
    if (list != output) memmove(output, list, p.length * p.item_bytes);
    memcpy(static_cast<uint8_t*>(output) + *index * p.item_bytes, item, p.item_bytes);
    return Outcome::kDone;
  }
};

MIDGE_HEADER_OF(ReplaceItem)

}  // namespace midge
