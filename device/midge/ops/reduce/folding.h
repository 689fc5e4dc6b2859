// Reads which axes a reduction folds away.
#pragma once

#include <stdint.h>

#include "midge/kernels/reduce/reducers.h"
#include "midge/loader/node.h"
#include "midge/ops/common/quantized.h"

namespace midge {

struct Folding {
  Operand input;
  Operand output;
  Reduction shape;
  int32_t terms;  // For each result.
};

// Sets a bit for each axis that the second input names, once or more. A scalar has none to name.
Status read_folded_axes(Node& node, int rank, uint32_t& folded);

// Also defines the output.
Status read_folding(Node& node, bool keep_dims, Folding& f);
// The same for the operators whose output has the input's type.
Status read_reducer(Node& node, Folding& f);

template <class T>
MIDGE_ALWAYS_INLINE Status read_quantized_sum(Node& node, const Folding& f, QuantizedSum<T>& op) {
  using Op = QuantizedSum<T>;
  MIDGE_TRY(node.expect_quantized(f.input, f.output));
  MIDGE_REQUIRE(f.terms <= Op::kMostTerms,
                node.unsupported("It sums over 8 million values. Reduce one axis at a time."));
  op = {-static_cast<typename Op::Partial>(f.terms) * f.input.zero_point(),
        requantize_to<T>(f.output, ratio(f.input.scale(), f.output.scale()))};
  return Status::kOk;
}

}  // namespace midge
