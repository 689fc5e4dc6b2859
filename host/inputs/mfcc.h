// Mel-frequency cepstral coefficients, as TensorFlow computes them with its default bands.
#pragma once

#include "inputs/frontend.h"

namespace midge::host {

// Each invocation takes `frames_at_once` frames. Throws Error if the sample rate is too low.
Preprocessor mfcc_frontend(const Frontend& settings, int sample_rate, int frames_at_once);

}  // namespace midge::host
