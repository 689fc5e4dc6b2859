#include "midge/kernels/mat_vec.h"

#include "harness/draws.h"
#include "harness/sweep.h"

namespace midge::test {
namespace {

struct Product {
  MatrixBlock block;
  int32_t zero;

  template <class Visitor>
  void fields(Visitor& visitor) const {
    visitor("first, rows, depth, stride, zero", block.first, block.rows, block.depth, block.stride,
            zero);
  }
};

// kBits is the size of a packed weight, or 0 for whole ones.
template <class Types, int kBits = 0>
class MatVecCase {
 public:
  using Portable = Conditional<kBits == 0, MatVec<Types>, PackedMatVec<Types, kBits>>;
  using Value = typename Portable::Value;
  using Weight = typename Portable::Weight;
  using Sum = typename Portable::Sum;

  explicit MatVecCase(Random& random) : random_(random), memory_(random) {
    MatrixBlock& block = p_.block;
    block.first = random.one_in(2) ? 0 : random.size(40);
    block.rows = random.one_in(3) ? kMatVecRows : random.between(1, kMatVecRows);
    block.depth = random.one_in(6) ? random.size(1100) : draw_channels(random);
    block.stride = block.depth + (random.one_in(2) ? 0 : random.size(40));
    if constexpr (!kIsFloat<Value>) p_.zero = random.one_in(2) ? 0 : random.any<Value>();

    vector_ = memory_.array<Value>(block.depth);
    fill(random, draw_spread(random), p_.zero, vector_, block.depth);
    weights_ = memory_.array<Weight>(weight_count());
    fill(random, draw_spread(random), 0, weights_, weight_count());
    for (int32_t row = 0; row < block.rows; ++row) {
      start_[row] = kIsFloat<Sum> ? static_cast<Sum>(random.real(-1, 1))
                                  : static_cast<Sum>(random.any<int32_t>());
      expected_[row] = start_[row];
    }
    Portable::add(vector_, p_.zero, weights_, block, expected_);
  }

  const Product& params() const { return p_; }

  bool portable_is_right() {
    Sum sums[kMatVecRows];
    for (int32_t row = 0; row < p_.block.rows; ++row) {
      Conditional<kIsFloat<Sum>, double, int64_t> sum = start_[row];
      for (int32_t i = 0; i < p_.block.depth; ++i) {
        sum += (vector_[i] - p_.zero) * weight(p_.block.first + row * p_.block.stride + i);
      }
      sums[row] = static_cast<Sum>(sum);
    }
    return same_values(sums, expected_, p_.block.rows, tolerance()) && passes<Portable>();
  }

  template <class Kernel>
  bool suits() const {
    return true;
  }

  template <class Kernel>
  bool passes() {
    Memory memory(random_);
    const Value* vector = memory.copy(vector_, p_.block.depth);
    const Weight* weights = memory.copy(weights_, weight_count());
    Sum* sums = memory.copy(start_, p_.block.rows);
    Kernel::add(vector, p_.zero, weights, p_.block, sums);
    return memory.guards_hold() && same_values(expected_, sums, p_.block.rows, tolerance()) &&
           unchanged("vector", vector_, vector, p_.block.depth * sizeof(Value)) &&
           unchanged("weights", weights_, weights, weight_count() * sizeof(Weight));
  }

 private:
  static constexpr int32_t kPerElement = kBits == 0 ? 1 : 8 / greater(kBits, 1);

  float tolerance() const { return static_cast<float>(p_.block.depth + 2) / (1 << 21); }

  int32_t weight_count() const {
    const MatrixBlock& block = p_.block;
    return divide_up(block.first + (block.rows - 1) * block.stride + block.depth, kPerElement);
  }

  auto weight(int32_t index) const {
    if constexpr (kBits == 0) {
      return weights_[index];
    } else {
      const int32_t bits =
          weights_[index / kPerElement] >> index % kPerElement * kBits & ((1 << kBits) - 1);
      return bits < 1 << (kBits - 1) ? bits : bits - (1 << kBits);
    }
  }

  Random& random_;
  Memory memory_;
  Product p_ = {};
  Value* vector_ = nullptr;
  Weight* weights_ = nullptr;
  Sum start_[kMatVecRows] = {};
  Sum expected_[kMatVecRows] = {};
};

}  // namespace
}  // namespace midge::test

int main(int argc, char** argv) {
  using midge::test::MatVecCase;
  constexpr int32_t kCases = 1000;

  midge::test::Sweeps sweeps(argc, argv);
  sweeps.run<MatVecCase<midge::ConvInt8>>("mat_vec/int8", kCases);
  sweeps.run<MatVecCase<midge::ConvUint8>>("mat_vec/uint8", kCases);
  sweeps.run<MatVecCase<midge::ConvInt16>>("mat_vec/int16", kCases);
  sweeps.run<MatVecCase<midge::ConvFloat32>>("mat_vec/float32", kCases);
  sweeps.run<MatVecCase<midge::ConvInt8, 4>>("mat_vec/int4", kCases);
  sweeps.run<MatVecCase<midge::ConvInt8, 2>>("mat_vec/int2", kCases);
  return sweeps.exit_status();
}
