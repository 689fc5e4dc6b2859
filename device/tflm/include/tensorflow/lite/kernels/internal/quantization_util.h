#pragma once

#include <stdint.h>

#include "midge_tflm/standard_library.h"

namespace tflite {

// Splits a finite factor into mantissa * 2^(shift - 31). One below 2^-32 becomes 0.
void QuantizeMultiplier(double factor, int32_t* mantissa, int* shift);

}  // namespace tflite
