#include "inputs/micro_frontend.h"

#include <fmt/core.h>

#include <memory>

#include "inputs/frontend_builder.h"
#include "inputs/row_order.h"
#include "midge/error.h"
#include "midge/kernels/elementwise/quantize.h"
#include "tensorflow/lite/experimental/microfrontend/lib/frontend_util.h"
#include "tflm/frontend_pipeline.h"

namespace midge::host {
namespace {

constexpr int kLeastSampleRate = 16000;  // The filters reach up to 7500 Hz.
// Training divides the features by 25.6, which leaves them between 0 and about 26.
constexpr float kFeatureScale = 10.0F / 256;

bool spans_feature_range(const TensorInfo& tensor) {
  return tensor.type == Type::kInt8 && tensor.quantised() && tensor.lowest() == 0 &&
         tensor.highest() > 25 && tensor.highest() < 27;
}

// For MicroFrontend::add_steps(): the arrays of a pipeline that TFLM's API has set up.
struct Arrays {
  Arrays(FrontendBuilder& builder, const tflm::FrontendPipeline& p)
      : window(builder.constant(p.window, p.window_size)),
        twiddles(builder.constant(p.twiddles, fft::real_twiddle_count(p.fft_length))),
        falling(builder.constant(p.falling, p.bins())),
        rising(builder.constant(p.rising, p.bins())),
        first_bins(builder.constant(p.first_bins, p.channels + 1)),
        widths(builder.constant(p.widths, p.channels + 1)),
        gains(builder.constant(p.gains, audio::kGainTableSize)),
        samples(builder.samples()),
        noise(builder.state<uint32_t>(p.channels)),
        frame(builder.buffer<int16_t>(p.window_size)),
        shift(builder.buffer<int32_t>(1)),
        spectrum(builder.buffer<int16_t>(p.fft_length + 2)),
        energies(builder.buffer<uint32_t>(p.bins())),
        sums(builder.buffer<uint64_t>(p.channels)),
        features(builder.buffer<uint16_t>(p.channels)) {}

  ProgramMemory window, twiddles, falling, rising, first_bins, widths, gains;
  ProgramMemory samples, noise;
  ProgramMemory frame, shift, spectrum, energies, sums, features;
};

// The steps from a frame of PCM to the frontend's own integers, which it returns.
ProgramMemory add_features(FrontendBuilder& builder, const Frontend& settings, int sample_rate) {
  FrontendConfig config;
  FrontendFillConfigWithDefaults(&config);
  // No table depends on the step, which here may be longer than the API allows.
  config.window.size_ms = config.window.step_size_ms = settings.window_milliseconds;
  config.filterbank.num_channels = settings.width;
  config.pcan_gain_control.enable_pcan = 1;
  FrontendState state;
  if (FrontendPopulateState(&config, &state, sample_rate) == 0) {
    throw Error("the micro frontend cannot be set up so; change --frontend or --sample-rate");
  }
  const std::unique_ptr<FrontendState, void (*)(FrontendState*)> owner(&state,
                                                                       FrontendFreeStateContents);
  const auto& pipeline = *static_cast<const tflm::FrontendPipeline*>(state.pipeline);
  const Arrays arrays(builder, pipeline);
  pipeline.add_steps(arrays, builder);
  return arrays.features;
}

}  // namespace

bool takes_micro_features(const TensorInfo& tensor) {
  return spans_feature_range(tensor) && row_order(tensor, kAnyMicroFrontend.width);
}

Type micro_feature_type(const TensorInfo& tensor) {
  if (spans_feature_range(tensor)) return Type::kInt8;
  return is_integer(tensor.type) && !tensor.quantised() ? Type::kUint16 : Type::kFloat32;
}

FrontendProgram micro_frontend(const Frontend& settings, int sample_rate, const Framing& framing,
                               Type features, const FeatureForm& form) {
  if (sample_rate < kLeastSampleRate) {
    throw Error(
        fmt::format("the micro frontend needs a --sample-rate of at least {}", kLeastSampleRate));
  }
  FrontendBuilder builder(framing, form);
  ProgramMemory frame = add_features(builder, settings, sample_rate);
  if (features == Type::kInt8) frame = builder.mapped(frame, MicroFeatureByte());
  if (features == Type::kUint16) frame = builder.widened(frame);
  if (features == Type::kFloat32)
    frame = builder.stored(builder.mapped(frame, Dequantize<uint16_t>{kFeatureScale, 0}));
  return builder.finish(builder.keep(frame));
}

}  // namespace midge::host
