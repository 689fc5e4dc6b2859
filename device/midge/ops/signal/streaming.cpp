// The operators of TFLM's signal library that delay a stream, cut it into frames and join them.
#include "midge/kernels/signal/streaming.h"

#include "midge/base/limits.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/signal/signal.h"

namespace midge {
namespace {

// No longer stretch of samples fits a tensor, and a sum of a few such lengths fits an int32.
constexpr int32_t kMostSamples = kMaxBytes / sizeof(int16_t);

template <class T>
Memory history(Node& node, int32_t rows, int32_t samples) {
  return node.state(int64_t{sizeof(T)} * rows * samples);
}

}  // namespace

template <class>
Status prepare_signal_delay(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  DelaySamples::Params p = {0, input.dim(-1), 0};
  MIDGE_TRY(count_signals(node, input, Type::kInt16, 1, p.rows));
  MIDGE_TRY(read_option(node, "delay_length", 0, kMostSamples, p.delay));
  MIDGE_TRY(define_as(node, node.output(0), Type::kInt16, input.shape()));
  return node.emit<DelaySamples>(p, input, node.output(0), history<int16_t>(node, p.rows, p.delay));
}

template <class>
Status prepare_signal_framer(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 2));
  const Operand input = node.input(0);
  const bool starts_with_zeros = CustomOptions(node.custom_options()).integer("prefill") != 0;
  CutFrames::Params p = {};
  MIDGE_TRY(count_signals(node, input, Type::kInt16, 1, p.rows));
  MIDGE_TRY(read_option(node, "frame_size", 1, kMostSamples, p.size));
  MIDGE_TRY(read_option(node, "frame_step", 1, starts_with_zeros ? p.size : kMostSamples, p.step));
  MIDGE_REQUIRE(input.dim(-1) % p.step == 0, node.bad_shape(input));
  p.frames = input.dim(-1) / p.step;
  p.incomplete = starts_with_zeros ? 0 : (p.size - 1) / p.step;
  p.kept = starts_with_zeros ? p.size - p.step : p.incomplete * p.step;

  const Operand frames = node.output(0);
  const Operand valid = node.output(1);
  MIDGE_TRY(define_as(node, frames, Type::kInt16, with_last_axes(input, 1, p.frames, p.size)));
  MIDGE_TRY(define_as(node, valid, Type::kBool, Shape()));
  const Memory kept = history<int16_t>(node, p.rows, p.kept);
  return node.emit<CutFrames>(p, input, frames, valid, kept, node.state(sizeof(int32_t)));
}

template <class T>
Status prepare_signal_overlap_add(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  typename OverlapAdd<T>::Params p = {0, input.dim(-2), input.dim(-1), 0};
  MIDGE_TRY(count_signals(node, input, TypeOf<T>::kValue, 2, p.rows));
  MIDGE_TRY(read_option(node, "frame_step", 1, p.size, p.step));
  MIDGE_TRY(define_as(node, output, input.type(), with_last_axes(input, 2, p.frames * p.step)));
  return node.emit<OverlapAdd<T>>(p, input, output, history<T>(node, p.rows, p.size - p.step));
}

template <class>
Status prepare_signal_stacker(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 2));
  const Operand input = node.input(0);
  MIDGE_TRY(expect_1d(node, input, Type::kInt16));
  int32_t channels = 0;
  int32_t before = 0;
  int32_t after = 0;
  int32_t step = 0;
  MIDGE_TRY(read_option(node, "num_channels", 1, input.count(), channels));
  MIDGE_TRY(read_option(node, "stacker_left_context", 0, kMostSamples, before));
  MIDGE_TRY(read_option(node, "stacker_right_context", 0, kMostSamples, after));
  const int32_t frames = before + 1 + after;
  MIDGE_TRY(read_option(node, "stacker_step", 1, frames, step));

  const Operand output = node.output(0);
  const Operand valid = node.output(1);
  MIDGE_TRY(define_as(node, output, Type::kInt16, Shape::of(int64_t{frames} * channels)));
  MIDGE_TRY(define_as(node, valid, Type::kBool, Shape()));
  const Memory stack = history<int16_t>(node, frames, channels);
  return node.emit<StackFrames>({channels, output.count(), step * channels, before + 1}, input,
                                output, valid, stack, node.state(sizeof(int32_t)));
}

}  // namespace midge

#define MIDGE_THIS_IS_streaming 1
#include "midge/ops/common/instantiate.inc"
