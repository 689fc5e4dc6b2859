#pragma once

#include "tensorflow/lite/micro/micro_common.h"

namespace tflite {

// Null unless Arm's Ethos-U core driver is linked.
TFLMRegistration* Register_ETHOSU();
// The operator's name in a model.
const char* GetString_ETHOSU();

}  // namespace tflite
