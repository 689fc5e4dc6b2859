// TFLM's audio frontend, set up as micro_speech and ESPHome set it up.
#pragma once

#include "inputs/frontend.h"
#include "program/frontend_program.h"

namespace midge::host {

// Whether the input's shape and quantisation are those of a model that was trained on the features
// of micro_speech.
bool takes_micro_features(const TensorInfo& tensor);

// What this input gets: kInt8 for the bytes that firmware makes, kUint16 for the frontend's own
// integers, or kFloat32 for real values.
Type micro_feature_type(const TensorInfo& tensor);

// Its features are as micro_feature_type() gave. Throws Error if the sample rate is too low.
FrontendProgram micro_frontend(const Frontend& settings, int sample_rate, const Framing& framing,
                               Type features, const FeatureForm& form);

}  // namespace midge::host
