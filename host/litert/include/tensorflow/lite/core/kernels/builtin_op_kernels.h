// midge's own kernels, for a MutableOpResolver. Only an interpreter can run what these give.
#pragma once

#include "tensorflow/lite/core/c/common.h"

namespace tflite {
namespace ops {

namespace builtin {
#define MIDGE_LITERT_BUILTIN(NAME, Name, code) TfLiteRegistration* Register_##NAME();
#include "midge_litert/builtins.def"
#undef MIDGE_LITERT_BUILTIN
}  // namespace builtin

namespace custom {
TfLiteRegistration* Register_AUDIO_SPECTROGRAM();
TfLiteRegistration* Register_DETECTION_POSTPROCESS();
TfLiteRegistration* Register_MFCC();
}  // namespace custom

}  // namespace ops
}  // namespace tflite
