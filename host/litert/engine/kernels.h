// What a registration stands for.
#pragma once

#include <optional>

#include "midge/types/options.h"
#include "session/plugin/plugin_settings.h"

namespace midge::litert {

// The registration that stands for midge's kernel of a builtin operator, or of a custom one. Null
// for a number that is newer than midge.
TfLiteRegistration* own_registration(int32_t code, Kernels kernels = Kernels::kPacked);
// Empty for a program's own kernel.
std::optional<Kernels> own_kernels_in(const TfLiteRegistration& registration);

// A copy of as much of a registration as is sure to be there. An old library's is shorter.
TfLiteRegistration trusted_copy(const TfLiteRegistration* registration);
host::UserKernel user_kernel(const TfLiteRegistration* registration);

}  // namespace midge::litert
