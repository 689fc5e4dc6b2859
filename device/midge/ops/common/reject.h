#pragma once

#include "midge/kernels/control/reject.h"
#include "midge/loader/node.h"

namespace midge {

// Makes an invocation end with `outcome` if `operand` holds a value in [low, high].
template <class T>
Status emit_reject(Node& node, Operand operand, T low, T high, Outcome outcome) {
  const typename Reject<T>::Params params = {operand.count(), low, high, outcome};
  bool possible = !operand.is_constant();
  for (int32_t i = 0; !possible && i < params.count; ++i) {
    possible = params.rejects(operand.value<T>(i));
  }
  return possible ? node.emit<Reject<T>>(params, operand) : Status::kOk;
}

}  // namespace midge
