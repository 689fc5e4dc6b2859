// midge's operators as registrations. Register_CONV_2D() links every scheme of its operator, and
// Register_CONV_2D_INT8() only one.
#pragma once

#include "tensorflow/lite/micro/micro_common.h"

namespace tflite {

#define MIDGE_TFLM_BUILTIN(method, name, entry) TFLMRegistration Register_##name();
#define MIDGE_TFLM_NAMED MIDGE_TFLM_BUILTIN
#define MIDGE_TFLM_CUSTOM(method, name, entry) TFLMRegistration* Register_##name();
#define MIDGE_TFLM_TYPED(name, entry) TFLMRegistration Register_##name();
#include "midge_tflm/methods.def"

namespace tflm_signal {
#define MIDGE_TFLM_SIGNAL(method, name, entry) TFLMRegistration* Register_##name();
#define MIDGE_TFLM_TYPED_SIGNAL(name, entry) TFLMRegistration* Register_##name();
#include "midge_tflm/methods.def"
}  // namespace tflm_signal

// Where older programs look for them.
namespace ops {
namespace micro {
#define MIDGE_TFLM_BUILTIN(method, name, entry) using tflite::Register_##name;
#define MIDGE_TFLM_CUSTOM(method, name, entry) using tflite::Register_##name;
#include "midge_tflm/methods.def"
}  // namespace micro
}  // namespace ops

}  // namespace tflite
