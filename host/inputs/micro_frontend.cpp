#include "inputs/micro_frontend.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "inputs/row_order.h"
#include "midge/error.h"
#include "tensorflow/lite/experimental/microfrontend/lib/frontend_util.h"

namespace midge::host {
namespace {

constexpr int kLeastSampleRate = 16000;  // The filters reach up to 7500 Hz.

// Training divides the features by 25.6, which leaves them between 0 and about 26.
double real_feature(uint16_t feature) { return feature / 25.6; }

bool spans_feature_range(const TensorInfo& tensor) {
  return tensor.type == Type::kInt8 && tensor.quantised() && tensor.lowest() == 0 &&
         tensor.highest() > 25 && tensor.highest() < 27;
}

// As firmware does it, whatever the exact scale, so that the bytes are the board's.
double int8_feature(uint16_t feature) {
  constexpr int kFullScale = 666;  // 25.6 * 26
  return std::min((feature * 256 + kFullScale / 2) / kFullScale - 128, 127);
}

// The frames come with their overlap, so the frontend itself steps by a whole window.
std::vector<uint16_t> features_of(const Array& frames, const Frontend& settings, int sample_rate) {
  FrontendConfig config;
  FrontendFillConfigWithDefaults(&config);
  config.window.size_ms = config.window.step_size_ms = settings.window_milliseconds;
  config.filterbank.num_channels = settings.width;
  config.pcan_gain_control.enable_pcan = 1;
  FrontendState state;
  if (FrontendPopulateState(&config, &state, sample_rate) == 0) {
    throw Error("the micro frontend cannot be set up so; change --frontend or --sample-rate");
  }
  const std::unique_ptr<FrontendState, void (*)(FrontendState*)> owner(&state,
                                                                       FrontendFreeStateContents);
  std::vector<int16_t> samples(frames.count());
  std::memcpy(samples.data(), frames.bytes.data(), frames.bytes.size());
  std::vector<uint16_t> features;
  for (size_t at = 0, taken = 0; at < samples.size(); at += taken) {
    const FrontendOutput frame =
        FrontendProcessSamples(&state, &samples[at], samples.size() - at, &taken);
    features.insert(features.end(), frame.values, frame.values + frame.size);
  }
  return features;
}

}  // namespace

bool takes_micro_features(const TensorInfo& tensor) {
  return spans_feature_range(tensor) && row_order(tensor, kAnyMicroFrontend.width);
}

Preprocessor micro_frontend(const Frontend& settings, int sample_rate, const TensorInfo& tensor) {
  if (sample_rate < kLeastSampleRate) {
    throw Error(
        fmt::format("the micro frontend needs a --sample-rate of at least {}", kLeastSampleRate));
  }
  Preprocessor frontend;
  frontend.name = "micro frontend";
  frontend.input.type = Type::kInt16;
  frontend.input.dims = {settings.window_samples(sample_rate)};
  frontend.output.dims = {settings.width};

  double (*convert)(uint16_t) = real_feature;
  if (spans_feature_range(tensor)) {
    convert = int8_feature;
    frontend.output.type = Type::kInt8;
  } else if (is_integer(tensor.type) && !tensor.quantised()) {
    convert = [](uint16_t feature) -> double { return feature; };
  }
  frontend.run = [=, output = frontend.output](const Array& frames) {
    const std::vector<uint16_t> features = features_of(frames, settings, sample_rate);
    Array values = output.zeros(frames.dims[0]);
    for (size_t i = 0; i < features.size(); ++i) values.set_component(i, convert(features[i]));
    return values;
  };
  return frontend;
}

}  // namespace midge::host
