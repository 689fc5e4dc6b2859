// Fourier transforms of real signals, and the parts of the complex numbers that they give.
#include "midge/kernels/signal/fourier.h"

#include "midge/ops/common/prepare.h"
#include "midge/ops/common/tuned.h"
#include "midge/ops/signal/signal.h"
#include "midge/ops/signal/twiddles.h"

namespace midge {
namespace {

using fft::Direction;

Status bad_length(Node& node) {
  return node.unsupported(
      "The FFT's length must be even and at most 2^24, with no prime factor above 5. Use a power "
      "of two.");
}

bool has_fft_lengths(int32_t height, int32_t width) {
  return fft::is_complex_length(height) && (width == 1 || fft::is_real_length(width));
}

Status read_fft_length(Node& node, int32_t& length) {
  MIDGE_TRY(read_option(node, "fft_length", 1, INT32_MAX, length));
  return fft::is_real_length(length) ? Status::kOk : bad_length(node);
}

// TensorFlow's IRFFT has one axis, and IRFFT2D two. Their attributes only repeat the tensors'
// types.
Status prepare_inverse(Node& node, int axes) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  int32_t planes = 0;
  MIDGE_TRY(count_signals(node, input, Type::kComplex64, axes, planes));
  Shape lengths;
  MIDGE_TRY(node.read_integers(node.input(1), lengths));
  MIDGE_REQUIRE(lengths.rank() == axes, node.bad_shape(node.input(1)));
  const int32_t height = axes == 2 ? lengths[0] : 1;
  const int32_t width = lengths[axes - 1];
  MIDGE_REQUIRE(has_fft_lengths(height, width), bad_length(node));
  const InverseRealFft2d::Params p = {planes, axes == 2 ? input.dim(-2) : 1, input.dim(-1), height,
                                      width};
  // TensorFlow leaves out spare bins, and refuses too few.
  const int32_t columns = width / 2 + 1;
  MIDGE_REQUIRE(p.input_height >= height && p.input_width >= columns, node.bad_shape(input));
  MIDGE_TRY(define_as(
      node, output, Type::kFloat32,
      axes == 2 ? with_last_axes(input, 2, height, width) : with_last_axes(input, 1, width)));
  if (planes == 0) return Status::kOk;

  const Memory row_twiddles = real_twiddles<float>(node, width, Direction::kInverse);
  if (p.input_height == 1 && p.input_width == columns && width > 1)
    return node.emit<InverseRealFft<float>>({planes, width}, input, row_twiddles, output);
  const Memory column_twiddles = complex_twiddles(node, height, Direction::kInverse);
  return node.emit<InverseRealFft2d>(
      p, input, row_twiddles, column_twiddles, output,
      node.scratch(int64_t{2 * sizeof(float)} * height * (columns + 1)));
}

// Emits Kernel<float> or Kernel<double>, with `options` after the count in its Params.
template <template <class> class Kernel, class... Options>
Status prepare_complex_to_real(Node& node, Options... options) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  const bool is_double = input.type() == Type::kComplex128;
  MIDGE_REQUIRE(is_double || input.type() == Type::kComplex64, node.bad_type(input));
  MIDGE_TRY(define_as(node, output, is_double ? Type::kFloat64 : Type::kFloat32, input.shape()));
  return is_double ? node.emit<Kernel<double>>({input.count(), options...}, input, output)
                   : node.emit<Kernel<float>>({input.count(), options...}, input, output);
}

}  // namespace

template <class>
Status prepare_real(Node& node) {
  return prepare_complex_to_real<ComplexPart>(node, false);
}
template <class>
Status prepare_imag(Node& node) {
  return prepare_complex_to_real<ComplexPart>(node, true);
}
template <class>
Status prepare_complex_abs(Node& node) {
  return prepare_complex_to_real<ComplexMagnitude>(node);
}

template <class>
Status prepare_rfft2d(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  int32_t planes = 0;
  MIDGE_TRY(count_signals(node, input, Type::kFloat32, 2, planes));
  Shape lengths;
  MIDGE_TRY(node.read_integers(node.input(1), lengths));
  MIDGE_REQUIRE(lengths.rank() == 2, node.bad_shape(node.input(1)));
  const int32_t height = lengths[0];
  const int32_t width = lengths[1];
  MIDGE_REQUIRE(has_fft_lengths(height, width), bad_length(node));
  MIDGE_TRY(
      define_as(node, output, Type::kComplex64, with_last_axes(input, 2, height, width / 2 + 1)));

  const Memory row_twiddles = real_twiddles<float>(node, width, Direction::kForward);
  // A short-time Fourier transform is converted to planes of one row.
  if (height == 1 && input.dim(-2) == 1 && width > 1) {
    return emit_tuned<RealFft<float>>(node, {planes, input.dim(-1), width}, input, row_twiddles,
                                      output);
  }
  const Memory column_twiddles = complex_twiddles(node, height, Direction::kForward);
  return node.emit<RealFft2d>({planes, input.dim(-2), input.dim(-1), height, width}, input,
                              row_twiddles, column_twiddles, output,
                              node.scratch(int64_t{2 * sizeof(float)} * height));
}

template <class>
Status prepare_flex_irfft(Node& node) {
  return prepare_inverse(node, 1);
}
template <class>
Status prepare_flex_irfft2d(Node& node) {
  return prepare_inverse(node, 2);
}

template <class T>
Status prepare_signal_rfft(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  typename RealFft<T>::Params p = {0, input.dim(-1), 0};
  MIDGE_TRY(count_signals(node, input, TypeOf<T>::kValue, 1, p.rows));
  MIDGE_TRY(read_fft_length(node, p.length));
  MIDGE_TRY(define_as(node, output, input.type(), with_last_axes(input, 1, p.length + 2)));
  const Memory twiddles = real_twiddles<T>(node, p.length, Direction::kForward);
  return emit_tuned<RealFft<T>>(node, p, input, twiddles, output);
}

template <class T>
Status prepare_signal_irfft(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  typename InverseRealFft<T>::Params p = {};
  MIDGE_TRY(count_signals(node, input, TypeOf<T>::kValue, 1, p.rows));
  MIDGE_TRY(read_fft_length(node, p.length));
  MIDGE_REQUIRE(input.dim(-1) == p.length + 2, node.bad_shape(input));
  MIDGE_TRY(define_as(node, output, input.type(), with_last_axes(input, 1, p.length)));
  const Memory twiddles = real_twiddles<T>(node, p.length, Direction::kInverse);
  return node.emit<InverseRealFft<T>>(p, input, twiddles, output);
}

}  // namespace midge

#define MIDGE_THIS_IS_fourier 1
#include "midge/ops/common/instantiate.inc"
