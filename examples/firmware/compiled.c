// Reads a digit with the code that `midge compile` generates, and no interpreter.
#include <math.h>
#include <stdio.h>

#include "digits.h"
#include "picture.h"

_Alignas(16) static uint8_t arena[DIGITS_ARENA_BYTES];

int main(void) {
  if (digits_init(arena) != 0) return 1;

  int8_t* input = digits_input_0(arena);
  for (int i = 0; i < DIGITS_INPUT_0_COUNT; ++i) {
    input[i] = (int8_t)(lroundf(ink(i) / DIGITS_INPUT_0_SCALE) + DIGITS_INPUT_0_ZERO_POINT);
  }
  if (digits_invoke(arena) != 0) return 1;

  const int8_t* scores = digits_output_0(arena);
  int best = 0;
  for (int digit = 1; digit < 10; ++digit) {
    if (scores[digit] > scores[best]) best = digit;
  }
  printf("That is a %d.\n", best);
}
