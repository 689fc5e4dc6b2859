#pragma once

#include <midge/span.h>
#include <stdint.h>

// examples/digits/model.tflite. CMakeLists.txt generates the definition.
extern const midge::Span<const uint8_t> kDigitsModel;
