#pragma once

#include <stdint.h>

#include "midge/kernels/core/common_params.h"
#include "midge/kernels/core/family.h"
#include "midge/kernels/core/kernel.h"

namespace midge {

// Any function from 8 bits to 8 bits. `table` has 256 entries and is indexed by the raw byte, so
// the entry for an int8 of -1 is the last.
struct Lookup8 : CountedElements {
  static constexpr int32_t kEntries = 256;

  using Params = CountParams;

  static int32_t output_lead(const Params& /*p*/, int operand) {
    return operand == 0 ? 0 : kNoOverlap;
  }

  static void run(const Params& p, const uint8_t* input, const uint8_t* table, uint8_t* output) {
    const int32_t count = p.count;
    for (int32_t i = 0; i < count; ++i) output[i] = table[input[i]];
  }

  static Division division(const Params& p) { return Division::of_elements(p.count, p.count); }
  template <class Kernel>
  static void run_part(const Params& /*p*/, Part part, const uint8_t* input, const uint8_t* table,
                       uint8_t* output) {
    Kernel::run({part.count}, input + part.first, table, output + part.first);
  }
};

MIDGE_HEADER_OF(Lookup8)

}  // namespace midge
