// Reads a digit with the native API. Only printf would change on a board.
#include <midge/midge.h>
#include <stdio.h>

#include "digits_model.h"

namespace ops = midge::ops;
constexpr midge::Operator kOperators[] = {
    ops::conv_2d_int8, ops::depthwise_conv_2d_int8, ops::add_int8,    ops::average_pool_2d_int8,
    ops::reshape,      ops::fully_connected_int8,   ops::softmax_int8};
alignas(16) static uint8_t arena[8 * 1024];

// The ink in each pixel, from 0 to 9.
constexpr char kPicture[] =
    "00179500"
    "00774920"
    "01820920"
    "00026930"
    "00079950"
    "00037100"
    "00065000"
    "00192000";

static int fail(const midge::Interpreter& net) {
  net.explain([](const char* text) { printf("%s", text); });
  return 1;
}

int main() {
  midge::Interpreter net;
  if (net.load(kDigitsModel, kOperators, arena) != midge::Status::kOk) return fail(net);

  for (size_t i = 0; i < net.input().count(); ++i) net.input().set(i, (kPicture[i] - '0') / 9.0f);
  if (net.invoke() != midge::Status::kOk) return fail(net);

  int best = 0;
  for (int digit = 1; digit < 10; ++digit) {
    if (net.output().get(digit) > net.output().get(best)) best = digit;
  }
  printf("That is a %d.\n", best);
}
