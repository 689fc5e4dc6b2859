#pragma once

#include <stdint.h>
#include <string.h>

#include "harness/compare.h"
#include "harness/memory.h"
#include "midge/kernels/core/kernel.h"

namespace midge::test {

// A guarded output and a guarded copy of an input. They are apart if `lead` is kNoOverlap, and
// otherwise the output starts that many bytes before the input.
template <class In, class Out = In>
class Placement {
 public:
  Placement(Memory& memory, const In* values, int32_t inputs, int32_t outputs, int32_t lead)
      : values_(values), inputs_(inputs), outputs_(outputs), lead_(lead) {
    if (lead == kNoOverlap) {
      output = memory.array<Out>(outputs);
      input = memory.copy(values, inputs);
      return;
    }
    const int64_t bytes = greater(output_bytes(), lead + input_bytes());
    output = static_cast<Out*>(memory.bytes(bytes, greater(sizeof(In), sizeof(Out))));
    input = static_cast<In*>(memcpy(reinterpret_cast<char*>(output) + lead, values, input_bytes()));
  }

  // Also checks that whatever of the input lies beyond the output is as it was.
  bool gave(const Out* expected, float tolerance = 0) const {
    const int64_t lost =
        lead_ == kNoOverlap ? 0 : clamp<int64_t>(output_bytes() - lead_, 0, input_bytes());
    if (same_values(expected, output, outputs_, tolerance) &&
        unchanged("input", reinterpret_cast<const char*>(values_) + lost,
                  reinterpret_cast<const char*>(input) + lost, input_bytes() - lost)) {
      return true;
    }
    if (lead_ != kNoOverlap) print_line("with the output over the input, at a lead of", lead_);
    return false;
  }

  const In* input;
  Out* output;

 private:
  int64_t input_bytes() const { return inputs_ * int64_t{sizeof(In)}; }
  int64_t output_bytes() const { return outputs_ * int64_t{sizeof(Out)}; }

  const In* values_;
  int32_t inputs_;
  int32_t outputs_;
  int32_t lead_;
};

}  // namespace midge::test
