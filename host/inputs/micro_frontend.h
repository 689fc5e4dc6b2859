// TFLM's audio frontend as a preprocessor, set up as micro_speech and ESPHome set it up.
#pragma once

#include "inputs/frontend.h"

namespace midge::host {

// Whether the input's shape and quantisation are those of a model that was trained on the features
// of micro_speech.
bool takes_micro_features(const TensorInfo& tensor);

// Makes features for `tensor`. Throws Error if the sample rate is too low for them.
Preprocessor micro_frontend(const Frontend& settings, int sample_rate, const TensorInfo& tensor);

}  // namespace midge::host
