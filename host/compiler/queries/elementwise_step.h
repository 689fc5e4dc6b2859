// Steps of element-wise kernels, whatever their arithmetic. kernels/core/family.h has the terms.
#pragma once

#include <cstdint>

#include "program/program.h"

namespace midge::host {

inline bool is_elementwise(const ProgramStep& step) {
  return step.kernel->reflection->elementwise != nullptr;
}

// The rest is for steps that are.
inline void set_outer_size(ProgramStep& step, int32_t size) {
  step.kernel->reflection->elementwise->outer_size(step.raw_params()) = size;
}
inline int32_t outer_size(const ProgramStep& step) {
  return step.kernel->reflection->elementwise->outer_size(const_cast<void*>(step.raw_params()));
}

inline bool has_one_axis(const ProgramStep& step) {
  return step.kernel->reflection->elementwise->has_one_axis(step.raw_params());
}

inline bool follows_output(const ProgramStep& step, size_t operand) {
  return step.kernel->reflection->elementwise->follows_output(step.raw_params(),
                                                              static_cast<int>(operand));
}

}  // namespace midge::host
