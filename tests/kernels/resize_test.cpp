#include "midge/kernels/movement/resize.h"

#include "harness/draws.h"
#include "harness/placement.h"
#include "harness/sweep.h"

namespace midge::test {
namespace {

template <class Blend>
class ResizeCase {
 public:
  using Portable = ResizeBilinear<Blend>;
  using T = typename Blend::Element;
  using Weight = typename Blend::Weight;

  explicit ResizeCase(Random& random) : random_(random), memory_(random) {
    p_.half_pixel_centers = random.one_in(2);
    do {
      p_.batches = random.size(2);
      p_.y = draw_axis();
      p_.x = draw_axis();
      p_.channels = draw_channels(random);
    } while (greater(input_count(), output_count()) > 8000);
    input_ = memory_.array<T>(input_count());
    fill(random, draw_spread(random), 0, input_, input_count());
    expected_ = memory_.array<T>(output_count());
    Portable::run(p_, input_, expected_);
  }

  const typename Portable::Params& params() const { return p_; }

  // A blend of neighbours is the sum of all the pixels, each weighted by a tent around it.
  bool portable_is_right() {
    for (int32_t pixel = 0; pixel < output_count() / p_.channels; ++pixel) {
      const int32_t channel = random_.between(0, p_.channels - 1);
      const int32_t batch = pixel / (p_.y.output * p_.x.output);
      double real = 0;
      for (int32_t i = 0; i < p_.y.input * p_.x.input; ++i) {
        real += tent(p_.y, pixel / p_.x.output % p_.y.output, i / p_.x.input) *
                tent(p_.x, pixel % p_.x.output, i % p_.x.input) *
                input_[(batch * p_.y.input * p_.x.input + i) * p_.channels + channel];
      }
      const double tolerance = kIsFloat<T> ? 1e-5 : 0.501;
      if (!near_real(real, expected_[pixel * p_.channels + channel], tolerance)) return false;
    }
    return passes<Portable>();
  }

  template <class Kernel>
  bool passes() {
    Memory memory(random_);
    const Placement<T> at(memory, input_, input_count(), output_count(), kNoOverlap);
    Kernel::run(p_, at.input, at.output);
    // A compiler may fuse the products of the portable float blend.
    return memory.guards_hold() && at.gave(expected_, 1e-6F);
  }

 private:
  static constexpr int32_t kOne = kIsFloat<Weight> ? 1 : 1024;

  int32_t input_count() const { return p_.batches * p_.y.input * p_.x.input * p_.channels; }
  int32_t output_count() const { return p_.batches * p_.y.output * p_.x.output * p_.channels; }

  ResizeAxis<Weight> draw_axis() {
    const int32_t input = random_.size(9);
    const int32_t output = random_.size(16);
    return {input, output, static_cast<Weight>(input * kOne) / static_cast<Weight>(output)};
  }

  double tent(const ResizeAxis<Weight>& axis, int32_t output, int32_t input) const {
    const Weight half = p_.half_pixel_centers ? axis.scale / 2 : 0;
    const double place = (static_cast<double>(axis.scale) * output + half) / kOne -
                         (p_.half_pixel_centers ? 0.5 : 0);
    return greater(1 - fabs(clamp<double>(place, 0, axis.input - 1) - input), 0.0);
  }

  Random& random_;
  Memory memory_;
  typename Portable::Params p_ = {};
  T* input_ = nullptr;
  T* expected_ = nullptr;
};

}  // namespace
}  // namespace midge::test

int main(int argc, char** argv) {
  using midge::test::ResizeCase;
  constexpr int32_t kCases = 500;

  midge::test::Sweeps sweeps(argc, argv);
  sweeps.run<ResizeCase<midge::FixedPointBlend<int8_t>>>("resize/int8", kCases);
  sweeps.run<ResizeCase<midge::FloatBlend<uint8_t>>>("resize/uint8", kCases);
  sweeps.run<ResizeCase<midge::FloatBlend<float>>>("resize/float32", kCases);
  return sweeps.exit_status();
}
