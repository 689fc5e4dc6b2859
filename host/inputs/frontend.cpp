#include "inputs/frontend.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "inputs/mfcc.h"
#include "inputs/micro_frontend.h"
#include "inputs/row_order.h"
#include "midge/error.h"

namespace midge::host {
namespace {

constexpr int kFramesInASecond = 49;  // Of 30 or 40 ms, one every 20 ms.

// From get_dataset.py of MLPerf Tiny's keyword_spotting, which uses tf.signal.
constexpr MfccRecipe kMlperfMfcc = {/*scales_to_peak=*/true, /*log_offset=*/1e-6, /*log_floor=*/0};
// Arm's training code uses TensorFlow's AudioSpectrogram and Mfcc operators as they come.
constexpr MfccRecipe kArmMfcc = {/*scales_to_peak=*/false, /*log_offset=*/0, /*log_floor=*/1e-12};

constexpr Frontend kPresets[] = {
    // Name, summary, features, their number, window and hop in ms, frames, recipe.
    {"waveform", "the samples themselves", Features::kWaveform},
    {"micro_speech", "TFLM's micro frontend: 40 channels every 20 ms", Features::kMicro, 40, 30,
     20},
    {"micro_wake_word", "the same every 10 ms, for microWakeWord", Features::kMicro, 40, 30, 10},
    {"mlperf_kws", "10 MFCCs, for MLPerf Tiny's keyword model", Features::kMfcc, 10, 30, 20,
     kFramesInASecond, kMlperfMfcc},
    {"arm_kws", "10 MFCCs, for Arm's keyword models", Features::kMfcc, 10, 40, 20, kFramesInASecond,
     kArmMfcc},
};

// Features are often flattened to one long axis too, so that shape alone proves nothing.
bool evidently_takes_waveform(const TensorInfo& tensor, size_t sample_rate) {
  if (!can_hold_waveform(tensor)) return false;
  if (tensor.metadata.sample_rate != 0) return true;
  // A converter gives 16-bit features a scale. Without one, these are samples of whole
  // milliseconds.
  if (tensor.type == Type::kInt16 && !tensor.quantised()) {
    return tensor.count() * 1000 % sample_rate == 0;
  }
  const bool from_minus_one_to_one =
      !tensor.quantised() || (tensor.lowest() > -1.01 && tensor.highest() < 1.01);
  return tensor.count() == sample_rate && from_minus_one_to_one;
}

// 0 if it is not evident.
int hop_milliseconds(const Frontend& frontend, int frames) {
  if (frontend.hop_milliseconds != 0) {
    return frontend.frames == 0 || frontend.frames == frames ? frontend.hop_milliseconds : 0;
  }
  // microWakeWord's models that take a few frames at a time do so to keep up with a 10 ms step.
  if (frames > 1 && frames < 10) return 10;
  // More frames could be a longer clip or a shorter step. Fewer, at 10 ms, would not hold a word.
  return frames <= kFramesInASecond ? 20 : 0;
}

}  // namespace

const Frontend* find_frontend(std::string_view name) {
  for (const Frontend& preset : kPresets) {
    if (name == preset.name) return &preset;
  }
  return nullptr;
}

std::string frontend_names() {
  std::string names;
  for (const Frontend& preset : kPresets) names.append(names.empty() ? "" : ", ") += preset.name;
  return names;
}

std::string frontend_choices() {
  const auto line = [](const Frontend& frontend) {
    return fmt::format("\n  {:<16} {}", frontend.name, frontend.summary);
  };
  std::string lines;
  for (const Frontend& preset : kPresets) lines += line(preset);
  return lines + line(kAnyMicroFrontend);
}

bool can_hold_waveform(const TensorInfo& tensor) {
  const auto is_long = [](int64_t dim) { return dim > 1; };
  if (std::count_if(tensor.dims.begin(), tensor.dims.end(), is_long) != 1) return false;
  if (tensor.quantised()) return tensor.lowest() < -tensor.highest() / 4;
  return tensor.type == Type::kFloat32 || tensor.type == Type::kInt16;
}

const Frontend& evident_frontend(const TensorInfo& tensor, int sample_rate) {
  if (takes_micro_features(tensor)) return kAnyMicroFrontend;
  if (evidently_takes_waveform(tensor, sample_rate)) return *find_frontend("waveform");
  throw Error(fmt::format(
      "this is a recording, and midge cannot tell what the model's {} takes from sound. Give "
      "--preprocessor the model that makes its features, or --frontend one of these:{}",
      tensor.describe(), frontend_choices()));
}

Preprocessor make_preprocessor(const Frontend& frontend, int sample_rate, const TensorInfo& tensor,
                               bool hop_is_given) {
  const int frames = std::max(1, static_cast<int>(tensor.count() / frontend.width));
  Preprocessor preprocessor = frontend.features == Features::kMicro
                                  ? micro_frontend(frontend, sample_rate, tensor)
                                  : mfcc_frontend(frontend, sample_rate, frames);
  check_features_fit(preprocessor, tensor);
  preprocessor.hop_milliseconds = hop_milliseconds(frontend, frames);
  if (preprocessor.hop_milliseconds == 0 && !hop_is_given) {
    throw Error(fmt::format(
        "the model takes {} of features, and midge cannot tell how far apart they are. Give --hop "
        "the milliseconds from one to the next in training, such as 10, 20 or 40.",
        counted(frames, "frame")));
  }
  return preprocessor;
}

void check_features_fit(const Preprocessor& preprocessor, const TensorInfo& tensor) {
  if (row_order(tensor, preprocessor.output.count())) return;
  throw Error(fmt::format("the {} makes {} features a frame, which do not fill the model's {}",
                          preprocessor.name, preprocessor.output.count(), tensor.describe()));
}

}  // namespace midge::host
