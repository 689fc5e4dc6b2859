// Reads a digit with the native API. Only printf would change on a board.
#include <midge/midge.h>
#include <stdio.h>

#include "models.h"
#include "picture.h"

namespace ops = midge::ops;
constexpr midge::Operator kOperators[] = {
    ops::conv_2d_int8, ops::depthwise_conv_2d_int8, ops::add_int8,    ops::average_pool_2d_int8,
    ops::reshape,      ops::fully_connected_int8,   ops::softmax_int8};
alignas(16) static uint8_t arena[8 * 1024];

static int fail(const midge::Interpreter& net) {
  net.explain([](const char* text) { printf("%s", text); });
  return 1;
}

int main() {
  midge::Interpreter net;
  if (net.load(kDigitsModel, kOperators, arena) != midge::Status::kOk) return fail(net);

  for (int i = 0; i < 64; ++i) net.input().set(i, ink(i));
  if (net.invoke() != midge::Status::kOk) return fail(net);

  int best = 0;
  for (int digit = 1; digit < 10; ++digit) {
    if (net.output().get(digit) > net.output().get(best)) best = digit;
  }
  printf("That is a %d.\n", best);
}
