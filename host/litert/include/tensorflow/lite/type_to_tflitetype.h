#pragma once

#include <complex>
#include <string>

#include "tensorflow/lite/portable_type_to_tflitetype.h"

namespace tflite {

// clang-format off
template <> constexpr TfLiteType typeToTfLiteType<std::string>() { return kTfLiteString; }
template <> constexpr TfLiteType typeToTfLiteType<std::complex<float>>() { return kTfLiteComplex64; }
template <> constexpr TfLiteType typeToTfLiteType<std::complex<double>>() { return kTfLiteComplex128; }
template <> constexpr TfLiteType typeToTfLiteType<TfLiteBFloat16>() { return kTfLiteBFloat16; }
// clang-format on

}  // namespace tflite
