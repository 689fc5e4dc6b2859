// midge::litert compiles this file too, with its own headers.
#include "tensorflow/lite/kernels/kernel_util.h"

#include <math.h>

#include "tensorflow/lite/kernels/internal/quantization_util.h"

namespace tflite {

TfLiteStatus CalculateActivationRangeQuantized(TfLiteContext* context,
                                               TfLiteFusedActivation activation,
                                               TfLiteTensor* output, int32_t* least,
                                               int32_t* most) {
  const TfLiteType type = output->type;
  TF_LITE_ENSURE(context, type == kTfLiteInt8 || type == kTfLiteUInt8 || type == kTfLiteInt16);
  const int32_t lowest = type == kTfLiteInt16 ? INT16_MIN : type == kTfLiteInt8 ? INT8_MIN : 0;
  const int32_t highest = type == kTfLiteUInt8 ? UINT8_MAX : -lowest - 1;
  const auto stored = [&](float real) {
    const float value =
        roundf(real / output->params.scale) + static_cast<float>(output->params.zero_point);
    return static_cast<int32_t>(
        fminf(fmaxf(value, static_cast<float>(lowest)), static_cast<float>(highest)));
  };
  *least = lowest;
  *most = highest;
  if (activation == kTfLiteActRelu || activation == kTfLiteActRelu6) *least = stored(0);
  if (activation == kTfLiteActRelu6) *most = stored(6);
  if (activation == kTfLiteActReluN1To1) {
    *least = stored(-1);
    *most = stored(1);
  }
  return kTfLiteOk;
}

// Unlike midge's own to_multiplier(), TFLM's keeps the sign and puts no upper limit on the shift.
void QuantizeMultiplier(double factor, int32_t* mantissa, int* shift) {
  constexpr double kOne = 2147483648.0;
  double digits = round(frexp(factor, shift) * kOne);
  if (digits == kOne) {
    digits /= 2;
    ++*shift;
  }
  if (*shift < -31) {
    digits = 0;
    *shift = 0;
  }
  *mantissa = static_cast<int32_t>(digits);
}

}  // namespace tflite
