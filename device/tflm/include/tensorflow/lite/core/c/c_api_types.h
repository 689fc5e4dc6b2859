#pragma once

#include <stdint.h>

enum TfLiteStatus : int {
  kTfLiteOk = 0,
  kTfLiteError = 1,
  kTfLiteDelegateError = 2,
  kTfLiteApplicationError = 3,
  kTfLiteUnresolvedOps = 7,
  kTfLiteCancelled = 8,
};

// Not numbered as in a .tflite file. Its size is fixed, so that all 32-bit chips need one arena.
enum TfLiteType : int {
  kTfLiteNoType,
  kTfLiteFloat32,
  kTfLiteInt32,
  kTfLiteUInt8,
  kTfLiteInt64,
  kTfLiteString,
  kTfLiteBool,
  kTfLiteInt16,
  kTfLiteComplex64,
  kTfLiteInt8,
  kTfLiteFloat16,
  kTfLiteFloat64,
  kTfLiteComplex128,
  kTfLiteUInt64,
  kTfLiteResource,
  kTfLiteVariant,
  kTfLiteUInt32,
  kTfLiteUInt16,
  kTfLiteInt4,
  kTfLiteBFloat16,
  kTfLiteInt2,
  kTfLiteUInt4,
  kTfLiteFloat8E4M3FN,
  kTfLiteFloat8E5M2,
};

// real value = scale * (stored value - zero_point)
struct TfLiteQuantizationParams {
  float scale;
  int32_t zero_point;
};
