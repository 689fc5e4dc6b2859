// The long division that makes a Multiplier from three floats must equal the double arithmetic.
#include "midge/kernels/math/multiplier.h"

#include <math.h>
#include <stdio.h>

#include "harness/compare.h"
#include "harness/memory.h"
#include "harness/random.h"

namespace {

// Short mantissas give exact quotients and ties; those of all ones round up to a power of two.
float draw_scale(midge::test::Random& random) {
  const int32_t mantissa =
      random.pick<int32_t>({random.between(1 << 23, (1 << 24) - 1), random.between(1, 64) << 18,
                            (1 << 24) - random.between(1, 4), (1 << 23) + random.between(0, 4)});
  const int exponent = random.one_in(8) ? random.between(-160, 100) : random.between(-44, -20);
  return ldexpf(static_cast<float>(mantissa), exponent);
}

}  // namespace

int main() {
  constexpr int32_t kCases = midge::test::kHosted ? 1000000 : 20000;
  for (int32_t seed = 1; seed <= kCases; ++seed) {
    midge::test::Random random(seed);
    const float a = draw_scale(random);
    const float b = random.one_in(100) ? 0 : draw_scale(random);
    const float c = draw_scale(random);
    const midge::Multiplier expected = midge::to_multiplier(double{a} * b / c);
    const midge::Multiplier found = midge::to_multiplier(a, b, c);
    if (found.mantissa == expected.mantissa && found.shift == expected.shift) continue;
    midge::test::print_line("expected", expected);
    midge::test::print_line("found", found);
    printf("FAILED to_multiplier: seed %ld\n", static_cast<long>(seed));
    return 1;
  }
  printf("ok to_multiplier: %ld cases\n", static_cast<long>(kCases));
  return 0;
}
