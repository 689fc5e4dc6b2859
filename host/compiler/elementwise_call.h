// Calls of element-wise kernels, whatever their arithmetic. kernels/core/family.h has the terms.
#pragma once

#include <cstdint>

#include "analysis/program.h"

namespace midge::host {

inline bool is_elementwise(const Call& call) {
  return call.kernel->reflection->elementwise != nullptr;
}

// The rest is for calls that are.
inline void set_outer_size(Call& call, int32_t size) {
  call.kernel->reflection->elementwise->outer_size(call.raw_params()) = size;
}
inline int32_t outer_size(const Call& call) {
  return call.kernel->reflection->elementwise->outer_size(const_cast<void*>(call.raw_params()));
}

inline bool has_one_axis(const Call& call) {
  return call.kernel->reflection->elementwise->has_one_axis(call.raw_params());
}

inline bool follows_output(const Call& call, size_t operand) {
  return call.kernel->reflection->elementwise->follows_output(call.raw_params(),
                                                              static_cast<int>(operand));
}

}  // namespace midge::host
