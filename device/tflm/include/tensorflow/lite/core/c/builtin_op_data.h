// The options of builtin operators are read by midge's own kernels, so only their enums are here.
#pragma once

#include "tensorflow/lite/core/c/common.h"

enum TfLitePadding { kTfLitePaddingUnknown, kTfLitePaddingSame, kTfLitePaddingValid };

enum TfLiteFusedActivation {
  kTfLiteActNone,
  kTfLiteActRelu,
  kTfLiteActReluN1To1,
  kTfLiteActRelu6,
  kTfLiteActTanh,
  kTfLiteActSignBit,
  kTfLiteActSigmoid,
};
