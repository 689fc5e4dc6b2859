// Int8 addition and subtraction for the ESP32-S3, eight elements at a time.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/elementwise/arithmetic.h"
#include "midge/kernels/targets/pie/assembly.h"
#include "midge/kernels/targets/scalar/arithmetic.h"

namespace midge::pie {

// Like scalar::Add, it estimates a * a_factor + b * b_factor + constant, and works a result out
// exactly only where the estimate is too near a boundary to decide it.
//
// Lanes have 16 bits, so a factor, which has 22 bits of fraction, is in two parts: high * 2^14 +
// low. With an input in the upper byte of its lane, so that A = 256 * a, and in units of 2^-14 of
// an output step,
//
//   fine     = (A * a_low >> 16) + (B * b_low >> 16) + the constant's fraction
//   estimate = (A * a_high + B * b_high) / 4 + fine
//
// The estimate is off by less than 4.3 units: 0.8 for each factor, 2 for the shifts that truncate,
// and 0.7 for the exact sum's own roundings. It decides if it gives the same whole number with
// kError taken off as with kError added.
template <int kSign>
struct Add : scalar::Add<kSign> {
  using Op = QuantizedAdd<int8_t, kSign>;
  using Params = typename BinaryKernel<Op>::Params;

  static constexpr Isa kIsa = Isa::kPie;

  static bool accepts(const Params& p) {
    return p.shape.step(0) == 1 && p.shape.step(1) == 1 && p.shape.row_length() >= 32 &&
           scalar::Add<kSign>::accepts(p);
  }

  static void run(const Params& p, const int8_t* a, const int8_t* b, int8_t* output);
};

MIDGE_HEADER_OF(Add)

#if MIDGE_BUILDS_PIE

namespace detail {

// The vectors that the loop reads, in its order, for the factors `a` and `b`.
class AddConstants {
 public:
  static constexpr int kFactorBits = 22;

  template <class Op>
  AddConstants(const Op& op, int32_t a, int32_t b) {
    const int32_t constant =
        op.output.zero * kOne + kOne / 2 - kError - times(op.a.zero, a) - times(op.b.zero, b);
    const int32_t whole = constant >> kBits;
    const uint32_t words[kCount] = {
        pair(a & (kOne - 1)),
        pair(b & (kOne - 1)),
        pair(a >> kBits, b >> kBits),
        pair(4),
        pair(constant & (kOne - 1)),
        pair(2 * kError),
        pair(0, op.output.clamp.min - whole),
        pair(0, op.output.clamp.max - whole),
        pair(whole),
    };
    int8_t* writer = room_.bytes();
    for (const uint32_t word : words) {
      __asm__ volatile(MIDGE_PIE_REPEAT("q0", "%[word]") "ee.vst.128.ip q0, %[writer], 16\n"
                       : [writer] "+&r"(writer)
                       : [word] "r"(word)
                       : "memory");
    }
  }

  const int8_t* vectors() { return room_.bytes(); }

 private:
  static constexpr int kCount = 9;
  static constexpr int kBits = kFactorBits - 8;
  static constexpr int32_t kOne = int32_t{1} << kBits;
  static constexpr int32_t kError = 5;

  // value * factor in the estimate's units, without the overflow of the plain product.
  static int32_t times(int32_t value, int32_t factor) {
    return value * (factor >> 8) + (value * (factor & 255) >> 8);
  }
  static uint32_t pair(int32_t low, int32_t high) {
    return static_cast<uint16_t>(low) | static_cast<uint32_t>(high) << 16;
  }
  static uint32_t pair(int32_t both) { return pair(both, both); }

  StackVectors<kCount> room_;
};

// Gives up to `groups` groups of eight outputs, and stops before one that is in doubt. Returns the
// end of what it wrote. `output` is aligned to 8 bytes.
//
//   q1, q2  A and B        q4, q5  a_low and b_low
//   q0      fine           q6      a_high in lane 6, and b_high in lane 7       q7  fours
MIDGE_NOINLINE inline int8_t* add_groups(const int8_t* constants, const int8_t* a, const int8_t* b,
                                         int8_t* output, int32_t groups) {
  int32_t doubt = 0;
  int32_t spare = 0;
  // clang-format off
#define MIDGE_PIE_WIDEN(to, from)                                    \
  "   addi                 %[spare], " from ", 7                 \n" \
  MIDGE_PIE_LOAD_UNALIGNED("q0", "q3", from, "%[spare]")             \
  "   ee.zero.q            " to "                                \n" \
  "   ee.vzip.8            " to ", q0                            \n" \
  "   addi                 " from ", " from ", 8                 \n"
#define MIDGE_PIE_ESTIMATE                                           \
  "   ee.zero.qacc                                               \n" \
  "   ee.vsmulas.s16.qacc  q1, q6, 6                             \n" \
  "   ee.vsmulas.s16.qacc  q2, q6, 7                             \n" \
  "   ee.vsmulas.s16.qacc  q0, q7, 7                             \n"
  __asm__ volatile(
      "   .irp i, 4, 5, 6, 7                                     \n"
      "   ee.vld.128.ip        q\\i, %[constants], 16            \n"
      "   .endr                                                  \n"
      "   ssai                 16                                \n"
      "   loopnez              %[groups], 1f                     \n"
      MIDGE_PIE_WIDEN("q1", "%[a]")
      MIDGE_PIE_WIDEN("q2", "%[b]")
      "   ee.vmul.s16          q0, q1, q4                        \n"
      "   ee.vmul.s16          q3, q2, q5                        \n"
      "   ee.vadds.s16         q0, q0, q3                        \n"
      "   ee.vld.128.ip        q3, %[constants], 16              \n"  // The constant's fraction.
      "   ee.vadds.s16         q0, q0, q3                        \n"
      MIDGE_PIE_ESTIMATE
      "   ee.vld.128.ip        q3, %[constants], 16              \n"  // Twice kError.
      "   ee.vadds.s16         q0, q0, q3                        \n"
      "   ee.srcmb.s16.qacc    q3, %[sixteen], 0                 \n"
      MIDGE_PIE_ESTIMATE
      "   ee.zero.q            q2                                \n"
      "   ee.srcmb.s16.qacc    q0, %[sixteen], 0                 \n"
      "   ee.vcmp.lt.s16       q1, q3, q0                        \n"
      "   ee.vunzip.8          q1, q0                            \n"
      "   ee.movi.32.a         q1, %[doubt], 0                   \n"
      "   ee.movi.32.a         q1, %[spare], 1                   \n"
      "   or                   %[doubt], %[doubt], %[spare]      \n"
      "   bnez                 %[doubt], 1f                      \n"

      "   ee.vzip.16           q2, q3                            \n"  // Clamps in 32-bit lanes.
      "   ee.vld.128.ip        q0, %[constants], 16              \n"
      "   ee.vld.128.ip        q1, %[constants], 16              \n"
      "   ee.vmax.s32          q2, q2, q0                        \n"
      "   ee.vmax.s32          q3, q3, q0                        \n"
      "   ee.vmin.s32          q2, q2, q1                        \n"
      "   ee.vmin.s32          q3, q3, q1                        \n"
      "   ee.vld.128.ip        q0, %[constants], -64             \n"  // The constant's whole part.
      "   ee.vunzip.16         q2, q3                            \n"
      "   ee.vadds.s16         q3, q3, q0                        \n"
      "   ee.vunzip.8          q3, q2                            \n"
      "   ee.vst.l.64.ip       q3, %[output], 8                  \n"
      "1:                                                        \n"
      : [constants] "+&r"(constants), [a] "+&r"(a), [b] "+&r"(b), [output] "+&r"(output),
        [doubt] "=&r"(doubt), [spare] "=&r"(spare)
      : [groups] "r"(groups), [sixteen] "r"(16)
      : MIDGE_XTENSA_CLOBBERS);
#undef MIDGE_PIE_WIDEN
#undef MIDGE_PIE_ESTIMATE
  // clang-format on
  return output;
}

template <int kSign>
MIDGE_NOINLINE void add_exactly(const QuantizedAdd<int8_t, kSign>& op, const int8_t* a,
                                const int8_t* b, int8_t* output, int32_t count) {
  for (int32_t i = 0; i < count; ++i) output[i] = op(a[i], b[i]);
}

}  // namespace detail

template <int kSign>
MIDGE_NOINLINE void Add<kSign>::run(const Params& p, const int8_t* a, const int8_t* b,
                                    int8_t* output) {
  constexpr int32_t kGroup = 8;
  constexpr int kFactorBits = detail::AddConstants::kFactorBits;
  detail::AddConstants constants(p.op, Add::factor(p.op, p.op.a, kFactorBits),
                                 kSign * Add::factor(p.op, p.op.b, kFactorBits));
  const int32_t count = p.shape.row_length();
  Add::for_each_row(p, a, b, output, [&](const int8_t* x, const int8_t* y, int8_t* row) {
    // What the groups leave is the start of a misaligned row, a group in doubt, or the row's end.
    int32_t leftover = (0 - misalignment(row)) % kGroup;
    for (int32_t at = 0; at < count; leftover = kGroup) {
      leftover = lesser(leftover, count - at);
      detail::add_exactly(p.op, x + at, y + at, row + at, leftover);
      at += leftover;
      const int32_t groups = (count - at) / kGroup;
      at = detail::add_groups(constants.vectors(), x + at, y + at, row + at, groups) - row;
    }
  });
}

#endif

}  // namespace midge::pie
