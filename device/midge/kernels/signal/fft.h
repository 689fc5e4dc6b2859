// Fast Fourier transforms, by decimation in time with radices 4, 2, 3 and 5.
//
// A transform gathers its input into the output in digit-reversed order and works there, so it
// needs no scratch. In fixed point each level divides by its radix, and so each transform, forward
// or inverse, by its length. In float none does.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/kernels/core/unroll.h"
#include "midge/kernels/signal/fft_arithmetic.h"

namespace midge {
namespace fft {

enum class Direction : uint8_t { kForward, kInverse };

constexpr int32_t kMaxLength = int32_t{1} << 24;

// The radix that splits a transform of `size` points, or 0. The order decides the roundings.
constexpr int32_t radix_of(int32_t size) {
  if (size % 2 == 0) return size % 4 == 0 ? 4 : 2;
  if (size % 3 == 0) return 3;
  return size % 5 == 0 ? 5 : 0;
}

constexpr bool is_complex_length(int32_t length) {
  if (length < 1 || length > kMaxLength) return false;
  while (radix_of(length) != 0) length /= radix_of(length);
  return length == 1;
}
constexpr bool is_real_length(int32_t length) {
  return length % 2 == 0 && is_complex_length(length);
}

// --- Twiddles. Counts are of Ts, two for each.

constexpr int32_t complex_twiddle_count(int32_t length) { return 2 * length; }
constexpr int32_t real_twiddle_count(int32_t length) { return length + length / 4 * 2; }

constexpr double kPi = 3.14159265358979323846;

// A sine or a cosine that should be 0 is some 1e-16, whose digits depend on the C library.
inline double without_residue(double value) { return fabs(value) < 1e-10 ? 0 : value; }

// Where a cosine is 1/2 the last bit of `angle` decides a rounding, so no symmetry is used.
template <class T>
Complex<T> twiddle_at(double angle, Direction direction) {
  if (direction == Direction::kForward) angle = -angle;
  return {Scalar<T>::from_real(without_residue(cos(angle))),
          Scalar<T>::from_real(without_residue(sin(angle)))};
}

template <class T>
void fill_complex_twiddles(int32_t length, Direction direction, T* twiddles) {
  for (int32_t i = 0; i < length; ++i)
    twiddle_at<T>(2 * kPi * i / length, direction).store(twiddles, i);
}

// Those of a complex transform of half the length, then those that part the even and odd samples.
template <class T>
void fill_real_twiddles(int32_t length, Direction direction, T* twiddles) {
  const int32_t half = length / 2;
  fill_complex_twiddles(half, direction, twiddles);
  for (int32_t k = 1; k <= half / 2; ++k) {
    const double angle = kPi * (static_cast<double>(k) / half + 0.5);
    twiddle_at<T>(angle, direction).store(twiddles, half + k - 1);
  }
}

// --- Butterflies: the transform of x[0] to x[radix - 1], in place.

template <class T>
void butterfly(Complex<T> (&x)[2], const Complex<T>* /*roots*/) {
  const Complex<T> first = x[0];
  x[0] = first + x[1];
  x[1] = first - x[1];
}

template <class T>
void butterfly(Complex<T> (&x)[3], const Complex<T>* roots) {
  const Complex<T> sum = x[1] + x[2];
  const Complex<T> middle = x[0] - sum.half();
  const Complex<T> spread = ((x[1] - x[2]) * roots[0].im).times_minus_i();
  x[0] = x[0] + sum;
  x[1] = middle - spread;
  x[2] = middle + spread;
}

template <class T>
void butterfly(Complex<T> (&x)[4], const Complex<T>* roots) {
  const Complex<T> even = x[0] + x[2];
  const Complex<T> odd = x[1] + x[3];
  const Complex<T> middle = x[0] - x[2];
  // The root is -i going forward, and i going back.
  const Complex<T> spread = (roots[0].im < 0 ? x[1] - x[3] : x[3] - x[1]).times_minus_i();
  x[0] = even + odd;
  x[1] = middle + spread;
  x[2] = even - odd;
  x[3] = middle - spread;
}

template <class T>
void butterfly(Complex<T> (&x)[5], const Complex<T>* roots) {
  const Complex<T> outer_sum = x[1] + x[4];
  const Complex<T> outer_gap = x[1] - x[4];
  const Complex<T> inner_sum = x[2] + x[3];
  const Complex<T> inner_gap = x[2] - x[3];
  const Complex<T> outer = x[0] + outer_sum * roots[0].re + inner_sum * roots[1].re;
  const Complex<T> inner = x[0] + outer_sum * roots[1].re + inner_sum * roots[0].re;
  const auto outer_spread = (outer_gap * roots[0].im + inner_gap * roots[1].im).times_minus_i();
  const auto inner_spread = (inner_gap * roots[0].im - outer_gap * roots[1].im).times_minus_i();
  x[0] = x[0] + (outer_sum + inner_sum);
  x[1] = outer - outer_spread;
  x[2] = inner + inner_spread;
  x[3] = inner - inner_spread;
  x[4] = outer + outer_spread;
}

// Joins every kRadix neighbouring transforms of `part` points into one.
template <int kRadix, class T>
void join(int32_t length, int32_t part, const T* twiddles, T* data) {
  using Z = Complex<T>;
  const int32_t turn = length / kRadix;
  const int32_t stride = turn / part;
  // The kRadix-th root of 1, and its square.
  const Z roots[] = {Z::load(twiddles, turn), Z::load(twiddles, 2 % kRadix * turn)};
  for (int32_t start = 0; start < length; start += kRadix * part) {
    for (int32_t k = 0; k < part; ++k) {
      Z x[kRadix];
      x[0] = Z::load(data, start + k).shrunk(kRadix);
      MIDGE_UNROLL
      for (int j = 1; j < kRadix; ++j) {
        const Z value = Z::load(data, start + k + j * part).shrunk(kRadix);
        x[j] = value * Z::load(twiddles, j * k * stride);
      }
      butterfly(x, roots);
      MIDGE_UNROLL
      for (int j = 0; j < kRadix; ++j) x[j].store(data, start + k + j * part);
    }
  }
}

// The sizes of the transforms at each level, from the whole length down to 1.
class Levels {
 public:
  explicit Levels(int32_t length) {
    for (sizes_[0] = length; sizes_[count_] > 1; ++count_)
      sizes_[count_ + 1] = sizes_[count_] / radix_of(sizes_[count_]);
  }

  // Where the next input goes: adds 1 to a number whose digits are in reverse.
  int32_t place_after(int32_t place) const {
    for (int level = 0; level < count_; ++level) {
      place += sizes_[level + 1];
      if (place < sizes_[level]) break;
      place -= sizes_[level];
    }
    return place;
  }

  template <class T>
  void join_all(const T* twiddles, T* data) const {
    for (int level = count_ - 1; level >= 0; --level) {
      const int32_t radix = radix_of(sizes_[level]);
      const int32_t part = sizes_[level + 1];
      if (radix == 2) join<2>(sizes_[0], part, twiddles, data);
      if (radix == 3) join<3>(sizes_[0], part, twiddles, data);
      if (radix == 4) join<4>(sizes_[0], part, twiddles, data);
      if (radix == 5) join<5>(sizes_[0], part, twiddles, data);
    }
  }

 private:
  static constexpr int kMost = 15;  // All radices but one are 3 or more, and 2 * 3^15 > kMaxLength.

  int32_t sizes_[kMost + 1] = {};
  int count_ = 0;
};

// --- Transforms. The twiddles give the direction, and the output does not overlap the input.

// Of the `length` numbers that `source(index)` gives.
template <class T, class Source>
void complex_transform(int32_t length, const T* twiddles, Source source, T* output) {
  const Levels levels(length);
  for (int32_t i = 0, place = 0; i < length; ++i, place = levels.place_after(place))
    source(i).store(output, place);
  levels.join_all(twiddles, output);
}

// Pairs of real samples are transformed as `half` complex numbers. Bins k and half - k of that hold
// between them the transforms of the even and of the odd samples, which one more butterfly joins.
template <class T>
void part_end_bins(int32_t half, T* bins) {
  using Z = Complex<T>;
  const Z sums = Z::load(bins, 0).shrunk(2);
  Z{wrapping_add(sums.re, sums.im), 0}.store(bins, 0);
  Z{wrapping_subtract(sums.re, sums.im), 0}.store(bins, half);
}

// The same for the bins between those two. The first twiddle is that of bin 1.
template <class Z, class T>
void part_bins(int32_t half, const T* twiddles, T* bins) {
  for (int32_t k = 1; k <= half / 2; ++k) {
    const Z low = Z::load(bins, k).shrunk(2);
    const Z high = Z::load(bins, half - k).conjugate().shrunk(2);
    const Z even = low + high;
    const Z odd = (low - high) * Z::load(twiddles, k - 1);
    even.half_sum(odd).store(bins, k);
    even.conjugate_half_difference(odd).store(bins, half - k);
  }
}

// The length / 2 + 1 bins of `count` samples, which are cut or padded with zeros to `length`.
template <class T>
void real_forward(int32_t length, const T* twiddles, const T* samples, int32_t count, T* bins) {
  using Z = Complex<T>;
  const int32_t half = length / 2;
  const auto sample = [=](int32_t i) { return i < count ? samples[i] : T{0}; };
  const auto pair = [=](int32_t i) { return Z{sample(2 * i), sample(2 * i + 1)}; };
  complex_transform(half, twiddles, pair, bins);
  part_end_bins(half, bins);
  part_bins<Z>(half, twiddles + 2 * half, bins);
}

// The `length` samples of length / 2 + 1 bins: the steps of real_forward(), backwards.
template <class T>
void real_inverse(int32_t length, const T* twiddles, const T* bins, T* samples) {
  using Z = Complex<T>;
  const int32_t half = length / 2;
  const Z sums = {wrapping_add(bins[0], bins[length]), wrapping_subtract(bins[0], bins[length])};
  const auto paired_bin = [=](int32_t i) {
    if (i == 0) return sums.shrunk(2);
    const int32_t k = lesser(i, half - i);
    const Z low = Z::load(bins, k).shrunk(2);
    const Z high = Z::load(bins, half - k).conjugate().shrunk(2);
    const Z even = low + high;
    const Z odd = (low - high) * Z::load(twiddles, half + k - 1);
    return i < half - i ? even + odd : (even - odd).conjugate();
  };
  complex_transform(half, twiddles, paired_bin, samples);
}

}  // namespace fft
}  // namespace midge
