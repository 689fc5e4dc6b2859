// Turns the sums of one channel into outputs, with one 32-bit multiplication each.
//
// With the factor m = mantissa / 2^(31+s), the two roundings of rescale() come to
//
//   floor(sum * m + 1/2 ± 2^-(s+1))        with the sign of the sum.
//
// Cutting m to 21 fractional bits gives an estimate t of the bracket, and puts the true value
// between t and t + sum, in units of 2^-21. Where both have the same whole part, which is all but
// about one time in a hundred, that is the result. Otherwise it is computed in full.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/armv6m/assembly.h"
#include "midge/kernels/conv_contract.h"
#include "midge/kernels/scalar/output_stage.h"

namespace midge::armv6m {

class ColumnStage {
 public:
  using Exact = scalar::OutputStage<ConvInt8>;

  // With the zero point inside the clamp, a sum's sign says which end it can meet.
  static bool accepts(const ConvParams<int8_t>& p, const ConvConstants<ConvInt8>& constants) {
    return Exact::accepts(constants) && p.clamp.min <= p.output_zero &&
           p.output_zero <= p.clamp.max;
  }

  explicit ColumnStage(const ConvParams<int8_t>& p)
      : exact_(p),
        pixel_bytes_(p.out_channels),
        start_(p.output_zero * (1 << kFractionBits) + kHalf),
        rectifies_(p.clamp.min == p.output_zero),
        bounds_{0, 0, p.clamp.min, p.clamp.max} {}

  // The outputs lie one pixel apart. There is at least one.
  void finish(const int32_t* sums, const int32_t* end, Multiplier by, int8_t* output);

 private:
  static constexpr int32_t kFractionBits = 21;
  static constexpr int32_t kHalf = 1 << (kFractionBits - 1);

  // What the assembly has no registers for. It reads them by position.
  struct Bounds {
    int32_t floor;  // Sums up to this give `min`.
    int32_t negative_start;
    int32_t min;
    int32_t max;
  };

  MIDGE_NOINLINE int8_t finish_exactly(int32_t sum, int32_t mantissa, int32_t shift) const {
    return exact_(sum, Exact::scale({mantissa, shift}));
  }

  Exact exact_;
  int32_t pixel_bytes_;
  int32_t start_;  // The zero point and the half.
  bool rectifies_;
  Bounds bounds_;
};

#if MIDGE_BUILDS_ARMV6M

MIDGE_ALWAYS_INLINE void ColumnStage::finish(const int32_t* sums, const int32_t* end, Multiplier by,
                                             int8_t* output) {
  const int32_t shift = -by.shift;
  for (;; output += pixel_bytes_) {
    if (shift < kFractionBits) {
      // From here on the result is at least 256, and below it the estimate cannot overflow.
      const int32_t limit = 512 << shift;
      bounds_.floor = rectifies_ ? -1 : -limit;
      const int32_t nudge = kHalf >> shift;
      bounds_.negative_start = start_ - nudge;
      int32_t sum = 0;
      int32_t t = 0;
      __asm__ volatile(MIDGE_V6M_UNIFIED
                       "1: ldm   %[sums]!, {%[sum]}          \n"
                       "   cmp   %[sum], %[limit]            \n"
                       "   bhs   5f                          \n"
                       "   movs  %[t], %[factor]             \n"
                       "   muls  %[t], %[sum], %[t]          \n"
                       "   adds  %[t], %[start]              \n"
                       "   adds  %[sum], %[t]                \n"
                       "   eors  %[sum], %[t]                \n"
                       "   lsrs  %[sum], %[sum], #21         \n"
                       "   bne   7f                          \n"
                       "   asrs  %[t], %[t], #21             \n"
                       "   cmp   %[t], %[max]                \n"
                       "   bgt   4f                          \n"
                       "2: strb  %[t], [%[output]]           \n"
                       "   add   %[output], %[pixel_bytes]   \n"
                       "   cmp   %[sums], %[end]             \n"
                       "   bne   1b                          \n"
                       "   b     8f                          \n"
                       "4: mov   %[t], %[max]                \n"
                       "   b     2b                          \n"
                       // The sum is negative or past the limit.
                       "5: ldr   %[t], [%[bounds], #0]       \n"
                       "   cmp   %[sum], %[t]                \n"
                       "   bgt   6f                          \n"
                       "3: ldr   %[t], [%[bounds], #8]       \n"
                       "   strb  %[t], [%[output]]           \n"
                       "   add   %[output], %[pixel_bytes]   \n"
                       "   cmp   %[sums], %[end]             \n"
                       "   bne   1b                          \n"
                       "   b     8f                          \n"
                       "6: cmp   %[sum], #0                  \n"
                       "   bge   4b                          \n"
                       "   ldr   %[t], [%[bounds], #4]       \n"
                       "   mov   r12, %[t]                   \n"
                       "   movs  %[t], %[factor]             \n"
                       "   muls  %[t], %[sum], %[t]          \n"
                       "   add   %[t], r12                   \n"
                       "   adds  %[sum], %[t]                \n"
                       "   eors  %[sum], %[t]                \n"
                       "   lsrs  %[sum], %[sum], #21         \n"
                       "   bne   7f                          \n"
                       "   asrs  %[t], %[t], #21             \n"
                       "   ldr   %[sum], [%[bounds], #8]     \n"
                       "   cmp   %[t], %[sum]                \n"
                       "   bge   2b                          \n"
                       "   b     3b                          \n"
                       // Too close to call.
                       "7: subs  %[sums], #4                 \n"
                       "8:                                   \n"
                       : [sums] "+&l"(sums), [output] "+&l"(output), [sum] "=&l"(sum), [t] "=&l"(t)
                       : [factor] "l"(by.mantissa >> (31 - kFractionBits + shift)),
                         [start] "l"(start_ + nudge), [bounds] "l"(&bounds_), [limit] "h"(limit),
                         [max] "h"(bounds_.max), [end] "h"(end), [pixel_bytes] "h"(pixel_bytes_)
                       : "r12", "cc", "memory");
      if (sums == end) return;
    }
    *output = finish_exactly(*sums, by.mantissa, by.shift);
    if (++sums == end) return;
  }
}

#endif

}  // namespace midge::armv6m
