// The parts of a .tflite file that midge reads.
#pragma once

#include "record.h"

namespace midge::fuzz {

// clang-format off
namespace model { enum Field { kVersion, kCodes, kSubgraphs, kBuffers = 4, kMetadata = 6, kSignatures }; }
namespace code { enum Field { kOldNumber, kCustomName, kNumber = 3 }; }
namespace buffer { enum Field { kData }; }
namespace metadata { enum Field { kName, kBuffer }; }
namespace graph { enum Field { kTensors, kInputs, kOutputs, kOperators }; }
namespace tensor { enum Field { kShape, kType, kBuffer, kName, kQuantization, kIsVariable, kSparsity, kOpenShape }; }
namespace quantization { enum Field { kScales = 2, kZeroPoints, kDetailsType, kDetails, kAxis }; }
namespace op { enum Field { kCode, kInputs, kOutputs, kOptionsType, kOptions, kCustomOptions, kIntermediates = 8, kNewerOptionsType = 11, kNewerOptions }; }
// clang-format on

const Layout& model_layout();

}  // namespace midge::fuzz
