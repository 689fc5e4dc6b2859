#include "inputs/frontend.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/text.h"
#include "inputs/mfcc.h"
#include "inputs/micro_frontend.h"
#include "inputs/row_order.h"
#include "midge/error.h"

namespace midge::host {
namespace {

constexpr int kFramesInASecond = 49;  // Of 30 or 40 ms, one every 20 ms.

constexpr size_t kMostFeatures = size_t{1} << 24;

constexpr Frontend kPresets[] = {
    // Name, summary, features, their number, window and hop in ms, frames.
    {"waveform", "the samples themselves", Features::kWaveform},
    {"micro_speech", "TFLM's micro frontend: 40 channels every 20 ms", Features::kMicro, 40, 30,
     20},
    {"micro_wake_word", "the same every 10 ms, for microWakeWord", Features::kMicro, 40, 30, 10},
    {"mlperf_kws", "10 MFCCs, for MLPerf Tiny's keyword model", Features::kPeakMfcc, 10, 30, 20,
     kFramesInASecond},
    {"arm_kws", "10 MFCCs, for Arm's keyword models", Features::kMfcc, 10, 40, 20,
     kFramesInASecond},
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

const char* name_of(const Frontend& frontend) {
  return frontend.features == Features::kMicro ? "micro frontend" : "MFCC frontend";
}

// Before any quantisation. Integers go into the tensor as they are.
Type feature_type(const Frontend& frontend, const TensorInfo& tensor) {
  return frontend.features == Features::kMicro ? micro_feature_type(tensor) : Type::kFloat32;
}

FrontendProgram program_of(const Frontend& frontend, int sample_rate, const Framing& framing,
                           const TensorInfo& tensor, const FeatureForm& form) {
  if (tensor.count() > kMostFeatures) {
    throw Error(fmt::format("a front end makes up to {} features at once, and the model takes {}",
                            grouped(kMostFeatures), tensor.describe()));
  }
  FrontendProgram program =
      frontend.features == Features::kMicro
          ? micro_frontend(frontend, sample_rate, framing, micro_feature_type(tensor), form)
          : mfcc_frontend(frontend, sample_rate, framing, form);
  program.name = name_of(frontend);
  program.sample_rate = sample_rate;
  return program;
}

bool can_store(Type features, const ProgramTensor& input) {
  if (features == Type::kInt8) return true;
  if (features == Type::kUint16) return type_bits(input.type) >= 16;
  if (input.type == Type::kFloat32 || input.type == Type::kFloat16 || input.type == Type::kFloat64)
    return true;
  if (input.type != Type::kInt8 && input.type != Type::kUint8 && input.type != Type::kInt16)
    return false;
  Array zero_point = Array::zeros(input.type, {});
  return input.scale > 0 && std::isfinite(input.scale) &&
         zero_point.set_component(0, input.zero_point);
}

// Whether generated code takes the features as [features, frames].
bool takes_columns(const TensorInfo& tensor, const End& end, int64_t width) {
  const bool by_columns = row_order(tensor, width) == RowOrder::kColumnByColumn;
  if (end.moved_axis == End::kNoAxis) return by_columns;
  const auto moved = tensor.dims.begin() + end.moved_axis;
  const auto after = static_cast<int64_t>(element_count({moved + 1, tensor.dims.end()}));
  if (*moved == 1 || after == 1) return by_columns;
  if (*moved * after == static_cast<int64_t>(tensor.count()) &&
      (by_columns ? *moved : after) == width) {
    return !by_columns;
  }
  throw Error(
      "the model's first TRANSPOSE does more than swap frames and features, so the front end "
      "cannot take its place. Leave out --quantized-io.");
}

}  // namespace

const Frontend* find_frontend(std::string_view name) {
  for (const Frontend& preset : kPresets) {
    if (name == preset.name) return &preset;
  }
  return nullptr;
}

std::string frontend_names(bool with_waveform) {
  std::string names;
  for (const Frontend& preset : kPresets) {
    if (with_waveform || preset.features != Features::kWaveform)
      names.append(names.empty() ? "" : ", ") += preset.name;
  }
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
  const size_t length = frontend.window_samples(sample_rate);
  Preprocessor preprocessor;
  preprocessor.name = name_of(frontend);
  preprocessor.input.type = Type::kInt16;
  preprocessor.input.dims = {static_cast<int64_t>(length)};
  preprocessor.output.type = feature_type(frontend, tensor);
  preprocessor.output.dims = {frontend.width};
  // The frames come with their overlap, so each starts where the last one ends.
  const Framing framing = {length, length, static_cast<size_t>(frames)};
  preprocessor.run =
      [program = program_of(frontend, sample_rate, framing, tensor, {preprocessor.output.type}),
       output = preprocessor.output](const Array& cut) {
        std::vector<int16_t> pcm(cut.count());
        std::memcpy(pcm.data(), cut.bytes.data(), cut.bytes.size());
        return Array{output.type,
                     {cut.dims[0], output.dims[0]},
                     program.run(pcm, cut.dims[0] / program.framing.frames)};
      };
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

FrontendProgram frontend_in_code(const Frontend& frontend, int sample_rate, const Framing& framing,
                                 const TensorInfo& tensor, const End& end) {
  const ProgramTensor& input = end.in_code;
  if (!can_store(feature_type(frontend, tensor), input)) {
    throw Error(fmt::format(
        "in compiled code, the {} cannot fill the model's {}{}. Convert the model with an input "
        "that is float32, or quantised to 8 or 16 bits.",
        name_of(frontend), tensor.describe(),
        is_integer(tensor.type) && !tensor.quantised() ? ", which has no scale" : ""));
  }
  return program_of(
      frontend, sample_rate, framing, tensor,
      {input.type, input.scale, input.zero_point, takes_columns(tensor, end, frontend.width)});
}

void check_features_fit(const Preprocessor& preprocessor, const TensorInfo& tensor) {
  if (row_order(tensor, preprocessor.output.count())) return;
  throw Error(fmt::format("the {} makes {} features a frame, which do not fill the model's {}",
                          preprocessor.name, preprocessor.output.count(), tensor.describe()));
}

}  // namespace midge::host
