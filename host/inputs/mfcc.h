// Mel-frequency cepstral coefficients, as TensorFlow computes them with its default bands.
#pragma once

#include "inputs/frontend.h"
#include "program/frontend_program.h"

namespace midge::host {

// Its features are real. Throws Error if the sample rate is too low.
FrontendProgram mfcc_frontend(const Frontend& settings, int sample_rate, const Framing& framing,
                              const FeatureForm& form);

}  // namespace midge::host
