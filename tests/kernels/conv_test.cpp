#include "conv_case.h"
#include "harness/sweep.h"

int main(int argc, char** argv) {
  using midge::Conv;
  using midge::Depthwise;
  using midge::test::ConvCase;
  constexpr int32_t kCases = 600;

  midge::test::Sweeps sweeps(argc, argv);
  sweeps.run<ConvCase<Conv, midge::ConvInt8>>("conv/int8", 2 * kCases);
  sweeps.run<ConvCase<Conv, midge::ConvUint8>>("conv/uint8", kCases);
  sweeps.run<ConvCase<Conv, midge::ConvInt16>>("conv/int16", kCases);
  sweeps.run<ConvCase<Conv, midge::ConvFloat32>>("conv/float32", kCases);
  sweeps.run<ConvCase<Depthwise, midge::ConvInt8>>("depthwise/int8", 2 * kCases);
  sweeps.run<ConvCase<Depthwise, midge::ConvUint8>>("depthwise/uint8", kCases);
  sweeps.run<ConvCase<Depthwise, midge::ConvInt16>>("depthwise/int16", kCases);
  sweeps.run<ConvCase<Depthwise, midge::ConvFloat32>>("depthwise/float32", kCases);
  return sweeps.exit_status();
}
