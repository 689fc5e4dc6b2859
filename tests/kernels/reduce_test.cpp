#include "harness/draws.h"
#include "harness/placement.h"
#include "harness/sweep.h"
#include "midge/kernels/reduce/reducers.h"

namespace midge::test {
namespace {

// Op is a QuantizedSum or the Mean of floats.
template <class Op>
class ReduceCase {
 public:
  using Portable = Reduce<Op>;
  using Params = typename Portable::Params;
  using T = typename Op::Input;

  explicit ReduceCase(Random& random) : random_(random), memory_(random) {
    do {
      draw_shape();
    } while (input_count() > (kHosted ? 60000 : 12000));
    const int32_t zero = draw_zero_point<T>(random);
    if constexpr (kIsFloat<T>) {
      p_.op.count = terms();
    } else {
      p_.op.bias = -zero * terms();
      p_.op.output = draw_requantize<T>(random, draw_factor(random, -2, 2));
      if (!random.one_in(4)) divide(p_.op.output.multiplier, terms());
    }
    input_ = memory_.array<T>(input_count());
    fill(random, draw_spread(random), zero, input_, input_count());
    expected_ = memory_.array<T>(output_count());
    Portable::run(p_, input_, expected_);
  }

  const Params& params() const { return p_; }

  bool portable_is_right() {
    Memory memory(random_);
    auto* sums = memory.array<double>(output_count());
    for (int32_t i = 0; i < output_count(); ++i) sums[i] = 0;
    for (int32_t i = 0; i < input_count(); ++i) sums[destination(i)] += input_[i];
    for (int32_t i = 0; i < output_count(); ++i) {
      if constexpr (kIsFloat<T>) {
        if (!near_real(sums[i] / terms(), expected_[i], kTolerance)) return false;
      } else {
        const double real = requantize_real(p_.op.output, sums[i] + p_.op.bias);
        if (!near_real(real, expected_[i], 0.7501)) return false;
      }
    }
    return passes<Portable>();
  }

  template <class Kernel>
  bool passes() {
    return runs(Kernel::run, kNoOverlap) && runs(Kernel::run, Kernel::output_lead(p_, 0));
  }

 private:
  static constexpr float kTolerance = 1e-6F;

  // As MEAN does it, which may leave the mantissa below 2^30.
  static void divide(Multiplier& multiplier, int32_t count) {
    const int32_t bits = ilogbf(static_cast<float>(count));
    multiplier.mantissa = static_cast<int32_t>((int64_t{multiplier.mantissa} << bits) / count);
    multiplier.shift -= bits;
  }

  void draw_shape() {
    int32_t* sizes = p_.shape.sizes;
    for (int axis = 0; axis < Reduction::kAxes; ++axis) sizes[axis] = 1;
    sizes[0] = random_.one_in(4) ? 1 : draw_channels(random_);
    sizes[1] = random_.size(random_.one_in(4) ? 1200 : 70);
    const int axes = random_.pick({2, 2, 2, 3, 3, 3, 4, 5});
    for (int axis = 2; axis < axes; ++axis) sizes[axis] = random_.between(2, 5);
  }

  int32_t terms() const { return p_.shape.length() * p_.shape.outer(Reduction::kFolded); }
  int32_t output_count() const { return p_.shape.width() * p_.shape.outer(Reduction::kKept); }
  int32_t input_count() const { return terms() * output_count(); }

  int32_t destination(int32_t element) const {
    int32_t index = 0;
    for (int32_t axis = 0, stride = 1; element > 0; element /= p_.shape.sizes[axis++]) {
      if (axis % 2 == Reduction::kFolded) continue;
      index += element % p_.shape.sizes[axis] * stride;
      stride *= p_.shape.sizes[axis];
    }
    return index;
  }

  bool runs(void (*run)(const Params&, const T*, T*), int32_t lead) {
    Memory memory(random_);
    const Placement<T> at(memory, input_, input_count(), output_count(), lead);
    run(p_, at.input, at.output);
    return memory.guards_hold() && at.gave(expected_, kTolerance);
  }

  Random& random_;
  Memory memory_;
  Params p_ = {};
  T* input_ = nullptr;
  T* expected_ = nullptr;
};

template <class T, class Index>
class IndexCase {
 public:
  using Portable = Reduce<IndexOfExtreme<T, Index>>;
  using Params = typename Portable::Params;

  explicit IndexCase(Random& random) : random_(random), memory_(random) {
    for (int32_t& size : p_.shape.sizes) size = 1;
    p_.shape.sizes[1] = length_ = random.size(random.one_in(4) ? 1200 : 40);
    p_.shape.sizes[2] = rows_ = random.size(8);
    p_.op.largest = random.one_in(2);
    input_ = memory_.array<T>(rows_ * length_);
    fill(random, draw_spread(random), draw_zero_point<T>(random), input_, rows_ * length_);
    expected_ = memory_.array<Index>(rows_);
    for (int32_t row = 0; row < rows_; ++row) {
      const T* values = input_ + row * length_;
      Index& best = expected_[row] = 0;
      for (int32_t i = 1; i < length_; ++i) {
        if (p_.op.largest ? values[i] > values[best] : values[i] < values[best]) best = i;
      }
    }
  }

  const Params& params() const { return p_; }
  bool portable_is_right() { return passes<Portable>(); }

  template <class Kernel>
  bool passes() {
    Memory memory(random_);
    const Placement<T, Index> at(memory, input_, rows_ * length_, rows_, kNoOverlap);
    Kernel::run(p_, at.input, at.output);
    return memory.guards_hold() && at.gave(expected_);
  }

 private:
  Random& random_;
  Memory memory_;
  Params p_ = {};
  int32_t rows_ = 0;
  int32_t length_ = 0;
  T* input_ = nullptr;
  Index* expected_ = nullptr;
};

}  // namespace
}  // namespace midge::test

int main(int argc, char** argv) {
  using midge::QuantizedSum;
  using midge::test::ReduceCase;
  constexpr int32_t kCases = 500;

  midge::test::Sweeps sweeps(argc, argv);
  sweeps.run<ReduceCase<QuantizedSum<int8_t>>>("mean/int8", 2 * kCases);
  sweeps.run<ReduceCase<QuantizedSum<uint8_t>>>("mean/uint8", kCases);
  sweeps.run<ReduceCase<QuantizedSum<int16_t>>>("mean/int16", kCases);
  sweeps.run<ReduceCase<midge::Mean<float>>>("mean/float32", kCases);
  sweeps.run<midge::test::IndexCase<int8_t, int32_t>>("index_of_extreme/int8", kCases);
  sweeps.run<midge::test::IndexCase<uint8_t, int64_t>>("index_of_extreme/uint8", kCases);
  return sweeps.exit_status();
}
