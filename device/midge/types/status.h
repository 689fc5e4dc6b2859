#pragma once

#include <stdint.h>

#if __cplusplus >= 201703L
#define MIDGE_NODISCARD [[nodiscard]]
#else
#define MIDGE_NODISCARD
#endif

namespace midge {

// What went wrong, named after what can be fixed. Interpreter::explain() gives the details.
enum class MIDGE_NODISCARD Status : uint8_t {
  kOk = 0,
  kMalformedModel,     // Not a .tflite model, or a damaged or inconsistent one.
  kMissingOperators,   // The operator list lacks entries that the model needs.
  kUnsupportedModel,   // A valid model that uses a type, option or size that midge cannot run.
  kArenaTooSmall,      // Interpreter::arena_bytes() is the size that works.
  kBadArgument,        // An option or argument does not fit the model.
  kNotLoaded,          // No load has succeeded.
  kBadData,            // A value met while running is out of range, such as a gather index.
  kAcceleratorFailed,  // A device or its driver reported a failure.
  kNotAccelerated,     // More of the model would stay on the CPU than was allowed.
};

}  // namespace midge
