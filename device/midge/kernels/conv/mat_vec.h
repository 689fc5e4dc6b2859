// The product of a matrix and a vector, left as raw sums. It is the inner loop of every layer that
// the convolution families cannot express: recurrent, transposed, dynamic-range and batched ones.
// Their kernels take the product as a template argument, so a target tunes them all at once by
// listing one variant in Variants<MatVec<Types>, kIsa>.
//
// A variant derives from its portable product, and has its own kIsa and add(). It has no accepts():
// it handles every block, reads the weights in place, and gives the same integers.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/kernels/conv/conv_contract.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/core/packed_weight.h"

namespace midge {

// Weight i of row r is element first + r * stride + i. rows and depth are at least 1.
struct MatrixBlock {
  int32_t first;
  int32_t rows;
  int32_t depth;
  int32_t stride;
};

// Callers keep their sums on the stack, and so ask for no more rows than this at a time.
constexpr int32_t kMatVecRows = 16;

// Products of two 16-bit tensors.
using ConvInt16x16 = ConvTypes<int16_t, int16_t, int64_t>;

namespace detail {

template <class Sum, class Value, class Weight>
Sum add_product(Sum sum, Value value, [[maybe_unused]] int32_t zero, Weight weight) {
  if constexpr (kIsFloat<Sum>) {
    return sum + value * weight;
  } else {
    const int32_t product = (value - zero) * weight;
    return wrapping_add<Sum>(sum, product);
  }
}

}  // namespace detail

template <class Types>
struct MatVec {
  using Value = typename Types::Value;
  using Weight = typename Types::Weight;
  using Sum = typename Types::Sum;
  static constexpr Isa kIsa = Isa::kPortable;

  // sums[r] += Σ (vector[i] - zero) * weight i of row r. `zero` is within Value, and 0 for floats.
  // Integer sums wrap. The arrays are aligned only to their elements.
  static void add(const Value* vector, int32_t zero, const Weight* weights,
                  const MatrixBlock& block, Sum* sums) {
    // Two rows share each load of the vector. An odd last row is paired with itself.
    for (int32_t row = 0; row < block.rows; row += 2) {
      const int32_t next = lesser(row + 1, block.rows - 1);
      const Weight* upper = weights + block.first + row * block.stride;
      const Weight* lower = weights + block.first + next * block.stride;
      Sum upper_sum = sums[row];
      Sum lower_sum = sums[next];
      for (int32_t i = 0; i < block.depth; ++i) {
        upper_sum = detail::add_product(upper_sum, vector[i], zero, upper[i]);
        lower_sum = detail::add_product(lower_sum, vector[i], zero, lower[i]);
      }
      sums[row] = upper_sum;
      sums[next] = lower_sum;
    }
  }
};

// The same product with weights of 2 or 4 bits. A row may start anywhere within a byte.
template <class Types, int kBits>
struct PackedMatVec {
  using Value = typename Types::Value;
  using Weight = uint8_t;
  using Sum = typename Types::Sum;
  static constexpr Isa kIsa = Isa::kPortable;

  static void add(const Value* vector, int32_t zero, const Weight* weights,
                  const MatrixBlock& block, Sum* sums) {
    constexpr int32_t kPerByte = 8 / kBits;
    for (int32_t row = 0; row < block.rows; ++row) {
      const int32_t first = block.first + row * block.stride;
      Sum sum = sums[row];
      int32_t i = 0;
      if (first % kPerByte == 0) {
        const Weight* byte = weights + first / kPerByte;
        for (; i + kPerByte <= block.depth; i += kPerByte, ++byte) {
          for (int32_t k = 0; k < kPerByte; ++k) {
            sum = detail::add_product(sum, vector[i + k], zero, packed_weight<kBits>(byte, k));
          }
        }
      }
      for (; i < block.depth; ++i) {
        sum = detail::add_product(sum, vector[i], zero, packed_weight<kBits>(weights, first + i));
      }
      sums[row] = sum;
    }
  }
};

// Calls use(row, sum) for each row of a whole matrix, in order.
template <class Product, class Use>
void for_each_row_sum(const typename Product::Value* vector, int32_t zero, int32_t depth,
                      const typename Product::Weight* weights, int32_t rows, Use use) {
  for (int32_t first = 0; first < rows; first += kMatVecRows) {
    const int32_t count = lesser(kMatVecRows, rows - first);
    typename Product::Sum sums[kMatVecRows] = {};
    Product::add(vector, zero, weights, {first * depth, count, depth, depth}, sums);
    for (int32_t i = 0; i < count; ++i) use(first + i, sums[i]);
  }
}

// Corrects the sums of a block whose weights have a zero point, which is within Value.
template <class Value, class Sum>
void remove_weight_zero(const Value* vector, int32_t zero, const MatrixBlock& block,
                        int32_t weight_zero, Sum* sums) {
  if (kIsFloat<Sum> || weight_zero == 0) return;
  Sum excess = 0;
  for (int32_t i = 0; i < block.depth; ++i) {
    excess = detail::add_product(excess, vector[i], zero, static_cast<Value>(weight_zero));
  }
  for (int32_t row = 0; row < block.rows; ++row) sums[row] = wrapping_subtract(sums[row], excess);
}

MIDGE_HEADER_OF(MatVec, PackedMatVec)

}  // namespace midge
