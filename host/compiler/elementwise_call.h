// Calls of the portable element-wise kernels, whatever their arithmetic.
#pragma once

#include <cstdint>

#include "analysis/program.h"

namespace midge::host {

bool is_elementwise(const Call& call);

// The rest is for calls that are. Their elements are taken as `outer_size()` equal parts.
int32_t outer_size(const Call& call);
void set_outer_size(Call& call, int32_t size);

// Whether each of those parts is one element.
bool has_one_axis(const Call& call);

// Whether an input has a piece for each part, unlike a table or an input that is repeated.
bool follows_output(const Call& call, size_t operand);

}  // namespace midge::host
