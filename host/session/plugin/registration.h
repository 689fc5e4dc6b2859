#pragma once

#include <string.h>

#include "tensorflow/lite/core/c/common.h"

namespace midge::host::abi {

// The members that a TfLiteRegistration of any age has, with zeros for the rest.
inline TfLiteRegistration oldest_part(const void* registration) {
  TfLiteRegistration copy = {};
  memcpy(&copy, registration, sizeof(TfLiteRegistration_V1));
  return copy;
}

}  // namespace midge::host::abi
