// The arithmetic that Debian's libgcc for Xtensa leaves out, because the ESP8266 has it in ROM.
// As on the ESP32, floats use the FPU and doubles are worked out in software. Each function takes
// and returns the bits of its numbers, which the ABI passes in the same registers.
#include <stdint.h>

namespace {

struct Format {
  int fraction_bits;
  int exponent_bits;

  constexpr int32_t bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr uint64_t infinity() const {
    return ((uint64_t{1} << exponent_bits) - 1) << fraction_bits;
  }
  constexpr uint64_t nan() const { return infinity() | uint64_t{1} << (fraction_bits - 1); }
  constexpr uint64_t sign() const { return uint64_t{1} << (fraction_bits + exponent_bits); }
};
constexpr Format kFloat = {23, 8};
constexpr Format kDouble = {52, 11};

// ±digits * 2^exponent. Where digits have been dropped, the lowest bit is set to say so.
struct Number {
  bool negative;
  uint64_t digits;
  int32_t exponent;
};

// These exponents stand for themselves. A NaN is an infinity whose digits are not a power of two.
constexpr int32_t kZeroExponent = -(1 << 16);
constexpr int32_t kInfiniteExponent = 1 << 16;
constexpr int kTopBit = 61;
constexpr uint64_t kOne = uint64_t{1} << kTopBit;
constexpr Number kNan = {false, kOne + 1, kInfiniteExponent};

bool is_finite(const Number& x) { return x.exponent != kInfiniteExponent; }
bool is_nan(const Number& x) { return !is_finite(x) && x.digits != kOne; }

uint64_t shifted_right(uint64_t digits, int32_t bits) {
  if (bits >= 64) return digits != 0 ? 1 : 0;
  return digits >> bits | (digits >> bits << bits != digits ? 1 : 0);
}

// Brings the highest digit to kTopBit.
Number normalised(bool negative, uint64_t digits, int32_t exponent) {
  if (digits == 0) return {negative, 0, kZeroExponent};
  const int32_t excess = 63 - __builtin_clzll(digits) - kTopBit;
  return {negative, excess > 0 ? shifted_right(digits, excess) : digits << -excess,
          exponent + excess};
}

Number unpack(uint64_t bits, Format format = kDouble) {
  const bool negative = (bits & format.sign()) != 0;
  const uint64_t size = bits & ~format.sign();
  if (size > format.infinity()) return kNan;
  if (size == format.infinity()) return {negative, kOne, kInfiniteExponent};
  // A subnormal number has the least exponent, and no leading one.
  const auto field = static_cast<int32_t>(size >> format.fraction_bits);
  const int32_t above_least = field == 0 ? 0 : field - 1;
  return normalised(negative, size - (static_cast<uint64_t>(above_least) << format.fraction_bits),
                    above_least + 1 - format.bias() - format.fraction_bits);
}

// Rounds to the nearest, and ties to even. A carry out of the fraction raises the exponent.
uint64_t pack(Number x, Format format = kDouble) {
  if (is_nan(x)) return format.nan();
  const uint64_t sign = x.negative ? format.sign() : 0;
  int32_t above_least = x.exponent + kTopBit + format.bias() - 1;
  if (above_least >= 2 * format.bias()) return sign | format.infinity();
  if (above_least < 0) {
    x.digits = shifted_right(x.digits, -above_least);
    above_least = 0;
  }
  const int dropped = kTopBit - format.fraction_bits;
  const uint64_t nearly_half = (uint64_t{1} << (dropped - 1)) - 1;
  const uint64_t rounded = (x.digits + nearly_half + (x.digits >> dropped & 1)) >> dropped;
  return sign | ((static_cast<uint64_t>(above_least) << format.fraction_bits) + rounded);
}

Number add(const Number& a, const Number& b) {
  if (is_nan(a) || is_nan(b)) return kNan;
  const bool b_is_larger = a.exponent != b.exponent ? a.exponent < b.exponent : a.digits < b.digits;
  const Number& large = b_is_larger ? b : a;
  const Number& small = b_is_larger ? a : b;
  if (!is_finite(large)) return !is_finite(small) && a.negative != b.negative ? kNan : large;
  const uint64_t term = shifted_right(small.digits, large.exponent - small.exponent);
  if (a.negative == b.negative) return normalised(a.negative, large.digits + term, large.exponent);
  return normalised(large.negative && large.digits != term, large.digits - term, large.exponent);
}

Number multiply(const Number& a, const Number& b) {
  const bool negative = a.negative != b.negative;
  if (!is_finite(a) || !is_finite(b)) {
    if (is_nan(a) || is_nan(b) || a.digits == 0 || b.digits == 0) return kNan;
    return {negative, kOne, kInfiniteExponent};
  }
  // In halves of 31 bits, whose products leave room for the carries.
  const auto high = [](uint64_t digits) -> uint64_t { return static_cast<uint32_t>(digits >> 31); };
  const auto low = [](uint64_t digits) -> uint64_t { return digits & 0x7fffffff; };
  const uint64_t middle = high(a.digits) * low(b.digits) + low(a.digits) * high(b.digits) +
                          (low(a.digits) * low(b.digits) >> 31);
  const bool inexact = low(middle) != 0 || low(low(a.digits) * low(b.digits)) != 0;
  const uint64_t digits = high(a.digits) * high(b.digits) + (middle >> 31);
  return normalised(negative, digits | (inexact ? 1 : 0), a.exponent + b.exponent + 62);
}

Number divide(const Number& a, const Number& b) {
  const bool negative = a.negative != b.negative;
  if (is_nan(a) || is_nan(b) || (!is_finite(a) && !is_finite(b))) return kNan;
  if (!is_finite(a) || b.digits == 0) {
    return a.digits == 0 ? kNan : Number{negative, kOne, kInfiniteExponent};
  }
  if (!is_finite(b)) return {negative, 0, kZeroExponent};
  uint64_t quotient = 0;
  uint64_t remainder = a.digits;
  for (int bit = 0; bit <= kTopBit; ++bit, remainder *= 2) {
    quotient *= 2;
    if (remainder < b.digits) continue;
    remainder -= b.digits;
    ++quotient;
  }
  return normalised(negative, quotient | (remainder != 0 ? 1 : 0),
                    a.exponent - b.exponent - kTopBit);
}

// The whole part of a number's size, or `most` if that is less.
uint32_t whole_part(const Number& x, uint32_t most) {
  if (x.exponent + kTopBit < 0) return 0;
  if (x.exponent + kTopBit >= 32) return most;
  const auto whole = static_cast<uint32_t>(x.digits >> -x.exponent);
  return whole < most ? whole : most;
}

uint64_t size_of(int64_t value) { return value < 0 ? 0 - static_cast<uint64_t>(value) : value; }

}  // namespace

// The compiler keeps nothing in the FPU's registers, since it is not told that there are any.
#define BOARD_ON_FPU(name, instructions)                   \
  uint32_t name(uint32_t a, [[maybe_unused]] uint32_t b) { \
    asm(instructions "\n rfr %0, f0" : "+r"(a) : "r"(b));  \
    return a;                                              \
  }

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

BOARD_ON_FPU(__addsf3, "wfr f0, %0\n wfr f1, %1\n add.s f0, f0, f1")
BOARD_ON_FPU(__subsf3, "wfr f0, %0\n wfr f1, %1\n sub.s f0, f0, f1")
BOARD_ON_FPU(__mulsf3, "wfr f0, %0\n wfr f1, %1\n mul.s f0, f0, f1")
BOARD_ON_FPU(__floatsisf, "float.s f0, %0, 0")
BOARD_ON_FPU(__floatunsisf, "ufloat.s f0, %0, 0")
uint32_t __fixunssfsi(uint32_t a) { return whole_part(unpack(a, kFloat), UINT32_MAX); }

uint64_t __adddf3(uint64_t a, uint64_t b) { return pack(add(unpack(a), unpack(b))); }
uint64_t __subdf3(uint64_t a, uint64_t b) { return __adddf3(a, b ^ kDouble.sign()); }
uint64_t __muldf3(uint64_t a, uint64_t b) { return pack(multiply(unpack(a), unpack(b))); }
uint64_t __divdf3(uint64_t a, uint64_t b) { return pack(divide(unpack(a), unpack(b))); }
uint64_t __extendsfdf2(uint32_t a) { return pack(unpack(a, kFloat)); }
uint32_t __truncdfsf2(uint64_t a) { return pack(unpack(a), kFloat); }
uint64_t __floatsidf(int32_t a) { return pack(normalised(a < 0, size_of(a), 0)); }
uint64_t __floatunsidf(uint32_t a) { return pack(normalised(false, a, 0)); }
uint32_t __fixunsdfsi(uint64_t a) { return whole_part(unpack(a), UINT32_MAX); }
uint32_t __fixdfsi(uint64_t a) {
  const Number x = unpack(a);
  return x.negative ? 0 - whole_part(x, 1U << 31) : whole_part(x, INT32_MAX);
}

// Only the C library calls these five, which are an instruction or a few on the ESP32.
int32_t __divsi3(int32_t a, int32_t b) { return a / b; }
uint32_t __udivsi3(uint32_t a, uint32_t b) { return a / b; }
uint32_t __umodsi3(uint32_t a, uint32_t b) { return a % b; }
uint64_t __umulsidi3(uint32_t a, uint32_t b) { return uint64_t{a} * b; }
uint64_t __muldi3(uint64_t a, uint64_t b) { return a * b; }

uint64_t __udivmoddi4(uint64_t a, uint64_t b, uint64_t* remainder);  // This one libgcc has.
uint64_t __udivdi3(uint64_t a, uint64_t b) { return __udivmoddi4(a, b, nullptr); }
uint64_t __umoddi3(uint64_t a, uint64_t b) { return a - __udivdi3(a, b) * b; }
uint64_t __divdi3(int64_t a, int64_t b) {
  const uint64_t size = __udivdi3(size_of(a), size_of(b));
  return (a < 0) != (b < 0) ? 0 - size : size;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
