// Spectra of real signals, and the parts of complex numbers. A complex number is two elements, with
// the real part first. Twiddles come from fft.h.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/meta.h"
#include "midge/kernels/core/common_params.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/math/real.h"
#include "midge/kernels/signal/fft.h"

namespace midge {

// Takes each row of `samples` values to length / 2 + 1 bins.
template <class T>
struct RealFft {
  struct Params {
    int32_t rows;
    int32_t samples;
    int32_t length;
    MIDGE_FIELDS(rows, samples, length)
  };

  static void run(const Params& p, const T* input, const T* twiddles, T* output) {
    for (int32_t row = 0; row < p.rows; ++row, input += p.samples, output += p.length + 2)
      fft::real_forward(p.length, twiddles, input, p.samples, output);
  }

  static Division division(const Params& p) { return {p.rows, int64_t{24} * p.rows * p.length}; }
  template <class Kernel>
  static void run_part(const Params& p, Part rows, const T* input, const T* twiddles, T* output) {
    Kernel::run({rows.count, p.samples, p.length}, input + rows.first * p.samples, twiddles,
                output + rows.first * (p.length + 2));
  }
};

// Takes each row of length / 2 + 1 bins to `length` samples.
template <class T>
struct InverseRealFft {
  struct Params {
    int32_t rows;
    int32_t length;
    MIDGE_FIELDS(rows, length)
  };

  static void run(const Params& p, const T* input, const T* twiddles, T* output) {
    for (int32_t row = 0; row < p.rows; ++row, input += p.length + 2, output += p.length) {
      fft::real_inverse(p.length, twiddles, input, output);
      if constexpr (kIsFloat<T>) {
        for (int32_t i = 0; i < p.length; ++i) output[i] /= static_cast<T>(p.length);
      }
    }
  }
};

// Takes each plane, cut or padded with zeros to height x width, to height x (width / 2 + 1) bins.
// The scratch holds one column of them.
struct RealFft2d {
  struct Params {
    int32_t planes;
    int32_t input_height;
    int32_t input_width;
    int32_t height;
    int32_t width;
    MIDGE_FIELDS(planes, input_height, input_width, height, width)
  };

  static void run(const Params& p, const float* input, const float* row_twiddles,
                  const float* column_twiddles, float* output, float* scratch) {
    const int32_t columns = p.width / 2 + 1;
    const int32_t input_plane = p.input_height * p.input_width;
    const int32_t output_plane = 2 * p.height * columns;
    for (int32_t i = 0; i < p.planes; ++i, input += input_plane, output += output_plane) {
      transform_rows(p, input, row_twiddles, output);
      for (int32_t x = 0; p.height > 1 && x < columns; ++x) {
        const auto bin = [=](int32_t y) { return Bin::load(output, y * columns + x); };
        fft::complex_transform(p.height, column_twiddles, bin, scratch);
        for (int32_t y = 0; y < p.height; ++y) Bin::load(scratch, y).store(output, y * columns + x);
      }
    }
  }

 private:
  using Bin = fft::Complex<float>;

  static void transform_rows(const Params& p, const float* row, const float* twiddles,
                             float* bins) {
    const int32_t output_row = 2 * (p.width / 2 + 1);
    for (int32_t y = 0; y < p.height; ++y, bins += output_row) {
      const int32_t samples = y < p.input_height ? p.input_width : 0;
      if (p.width == 1) {
        Bin{samples > 0 ? *row : 0, 0}.store(bins, 0);
      } else {
        fft::real_forward(p.width, twiddles, row, samples, bins);
      }
      row += samples;
    }
  }
};

// Takes the first height x (width / 2 + 1) bins of each plane to height x width samples. The
// scratch holds that many bins, and one more column of them.
struct InverseRealFft2d {
  using Params = RealFft2d::Params;

  static void run(const Params& p, const float* input, const float* row_twiddles,
                  const float* column_twiddles, float* output, float* scratch) {
    using Bin = fft::Complex<float>;
    const int32_t columns = p.width / 2 + 1;
    float* const column = scratch + 2 * p.height * columns;
    const auto points = static_cast<float>(p.height * p.width);
    for (int32_t i = 0; i < p.planes; ++i, input += 2 * p.input_height * p.input_width) {
      for (int32_t x = 0; x < columns; ++x) {
        const auto bin = [&](int32_t y) { return Bin::load(input, y * p.input_width + x); };
        fft::complex_transform(p.height, column_twiddles, bin, column);
        for (int32_t y = 0; y < p.height; ++y) Bin::load(column, y).store(scratch, y * columns + x);
      }
      for (const float* bins = scratch; bins != column; bins += 2 * columns) {
        if (p.width == 1) {
          *output = *bins;
        } else {
          fft::real_inverse(p.width, row_twiddles, bins, output);
        }
        for (int32_t x = 0; x < p.width; ++x) *output++ /= points;
      }
    }
  }
};

template <class T>
struct ComplexPart {
  struct Params {
    int32_t count;
    bool imaginary;
    MIDGE_FIELDS(count, imaginary)
  };

  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }

  static void run(const Params& p, const T* input, T* output) {
    for (int32_t i = 0; i < p.count; ++i, input += 2) output[i] = input[p.imaginary ? 1 : 0];
  }
};

template <class T>
struct ComplexMagnitude {
  using Params = CountParams;

  static int32_t output_lead(const Params& /*p*/, int /*operand*/) { return 0; }

  static void run(const Params& p, const T* input, T* output) {
    for (int32_t i = 0; i < p.count; ++i, input += 2) output[i] = magnitude(input[0], input[1]);
  }

  static Division division(const Params& p) {
    return Division::of_elements(p.count, int64_t{16} * p.count);
  }
  template <class Kernel>
  static void run_part(const Params& /*p*/, Part part, const T* input, T* output) {
    Kernel::run({part.count}, input + 2 * part.first, output + part.first);
  }

 private:
  static float magnitude(float re, float im) { return real::hypot(re, im); }
  static double magnitude(double re, double im) { return hypot(re, im); }
};

MIDGE_HEADER_OF(RealFft, InverseRealFft, RealFft2d, InverseRealFft2d, ComplexPart, ComplexMagnitude)

}  // namespace midge
