#pragma once

#include <midge/span.h>
#include <stdint.h>

// CMakeLists.txt generates the definitions.
extern const midge::Span<const uint8_t> kDigitsModel;    // examples/digits/model.tflite
extern const midge::Span<const uint8_t> kKeywordsModel;  // examples/keywords/model.tflite
