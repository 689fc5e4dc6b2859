// TFLM's audio frontend as a preprocessor, set up as micro_speech and ESPHome set it up.
#pragma once

#include "inputs/input.h"

namespace midge::host {

// Whether the input's length and quantisation are those of a model that was trained on the default
// FrontendShape's features.
bool takes_frontend_features(const TensorInfo& tensor);

// Makes features for `tensor`. Throws Error if the sample rate is too low for them.
Preprocessor micro_frontend(FrontendShape shape, int sample_rate, const TensorInfo& tensor);

}  // namespace midge::host
