// Small helpers for preparing quantised element-wise arithmetic.
#pragma once

#include <math.h>

#include "midge/base/numeric.h"
#include "midge/kernels/math/multiplier.h"
#include "midge/kernels/math/requantize.h"
#include "midge/loader/node.h"

namespace midge {

// For an exponent in [-126, 127]. ldexpf() would link errno, and with it a kilobyte of RAM.
inline float power_of_two(int exponent) {
  const uint32_t bits = static_cast<uint32_t>(127 + exponent) << 23;
  return load_unaligned<float>(&bits);
}

// Whether tensors of type T normally have a scale and a zero point.
template <class T>
constexpr bool kIsQuantized = kIsSame<T, int8_t> || kIsSame<T, uint8_t> || kIsSame<T, int16_t>;

inline bool has_scale(Operand operand) { return operand.scale() != 0; }

inline bool are_quantized_alike(Operand a, Operand b) {
  return a.scale() == b.scale() && a.zero_point() == b.zero_point();
}

// The format has 16-bit tensors symmetric, and some kernels need that to stay within 32 bits.
inline Status expect_symmetric_if_16_bit(Node& node, Operand operand) {
  MIDGE_REQUIRE(operand.type() != Type::kInt16 || operand.zero_point() == 0,
                node.bad_quantization(operand));
  return Status::kOk;
}

// For the outputs whose quantisation the format fixes. Old converters wrote 1/255 for 1/256.
inline bool has_fixed_quantization(Operand output, int fraction_bits, int32_t zero) {
  return fabsf(output.scale() * power_of_two(fraction_bits) - 1) < 0.005F &&
         output.zero_point() == zero;
}
inline Status expect_fixed_quantization(Node& node, Operand output, int fraction_bits,
                                        int32_t zero) {
  MIDGE_REQUIRE(has_fixed_quantization(output, fraction_bits, zero), node.bad_quantization(output));
  return Status::kOk;
}

// To the whole range of `output`.
template <class T>
Requantize<T> requantize_to(Operand output, Multiplier multiplier) {
  return {multiplier, output.zero_point(), {lowest<T>(), highest<T>()}};
}

// to_multiplier(double(a) / b * 2^exponent), which is how the peers work a factor out, but without
// the code of double arithmetic.
inline Multiplier ratio(float a, float b, int exponent = 0) {
  return to_multiplier(a, power_of_two(exponent), b);
}

}  // namespace midge
