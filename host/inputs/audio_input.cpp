#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "inputs/input.h"
#include "inputs/micro_frontend.h"
#include "io/recording.h"
#include "io/text.h"
#include "midge/error.h"

namespace midge::host {
namespace {

constexpr size_t kMaxFramedSamples = size_t{1} << 27;

// One long axis, of a type that goes as far below zero as above it.
bool takes_waveform(const TensorInfo& tensor) {
  const auto is_long = [](int64_t dim) { return dim > 1; };
  if (std::count_if(tensor.dims.begin(), tensor.dims.end(), is_long) != 1) return false;
  if (tensor.quantised()) return tensor.lowest() < -tensor.highest() / 4;
  return tensor.type == Type::kFloat32 || tensor.type == Type::kInt16;
}

// How frames are cut. Each invocation of the model takes `group` of them.
struct Framing {
  size_t length;
  size_t hop;
  size_t group;
};

// The frames, as the tensor stores them, for the nearest whole number of invocations.
Array cut_frames(const Recording& recording, const Framing& framing, const TensorInfo& tensor,
                 std::vector<std::string>& notes) {
  const auto [length, hop, group] = framing;
  const auto samples = static_cast<double>(recording.samples.size());
  const double exact_frames =
      (samples - static_cast<double>(length)) / static_cast<double>(hop) + 1;
  const size_t frames =
      group * std::max(1LL, std::llround(exact_frames / static_cast<double>(group)));
  if (frames * length > kMaxFramedSamples) {
    throw Error(
        fmt::format("its frames would hold over {} samples; cut it up, or use a longer --hop",
                    grouped(kMaxFramedSamples)));
  }

  const auto milliseconds = [&](double count) { return count * 1000 / recording.rate; };
  notes.push_back(fmt::format("{} of {:.4g} ms, one every {:.4g} ms", counted(frames, "frame"),
                              milliseconds(static_cast<double>(length)),
                              milliseconds(static_cast<double>(hop))));
  if (const double spare = samples - static_cast<double>((frames - 1) * hop + length); spare != 0) {
    notes.push_back(fmt::format("{:.4g} ms {}", milliseconds(std::abs(spare)),
                                spare > 0 ? "at the end left out" : "of silence added"));
  }

  const bool pcm = tensor.type == Type::kInt16 && !tensor.quantised();
  std::vector<double> reals(frames * length);
  for (size_t i = 0; i < reals.size(); ++i) {
    const size_t at = i / length * hop + i % length;
    const double sample = at < recording.samples.size() ? recording.samples[at] : 0;
    reals[i] = pcm ? std::clamp(std::round(sample * 32768), -32768.0, 32767.0) : sample;
  }
  Dims dims = tensor.dims;
  dims.insert(dims.begin(), static_cast<int64_t>(frames));
  return quantise(Array::of_reals(reals, dims), tensor, notes);
}

// Integers that carry no scale of their own were made for the model, and go in unchanged.
Array adapt_features(Array features, const TensorInfo& made, const TensorInfo& wanted,
                     std::vector<std::string>& notes) {
  if (made.type == wanted.type && !(made.quantised() && wanted.quantised())) return features;
  std::vector<double> reals(features.count());
  for (size_t i = 0; i < reals.size(); ++i) reals[i] = made.real(features.component(i));
  return quantise(Array::of_reals(reals, features.dims), wanted, notes);
}

std::optional<Preprocessor> choose_preprocessor(const TensorInfo& tensor,
                                                const InputOptions& options) {
  if (options.preprocessor) return options.preprocessor;
  if (!options.frontend && !takes_frontend_features(tensor)) return std::nullopt;
  return micro_frontend(options.frontend.value_or(FrontendShape()), options.sample_rate, tensor);
}

}  // namespace

Input audio_input(std::string_view file, const TensorInfo& tensor, const InputOptions& options) {
  const std::optional<Preprocessor> preprocessor = choose_preprocessor(tensor, options);
  const TensorInfo& listener = preprocessor ? preprocessor->input : tensor;
  if (!takes_waveform(listener)) {
    throw Error(
        fmt::format("this is a recording, but the {} takes {}, which is not a waveform. Give "
                    "--preprocessor the model that makes features from sound, or --frontend the "
                    "number of channels if they come from TFLM's micro frontend.",
                    preprocessor ? "preprocessor" : "model", listener.describe()));
  }
  const size_t features = preprocessor ? preprocessor->output.count() : tensor.count();
  if (features == 0 || tensor.count() % features != 0) {
    throw Error(fmt::format("the {} makes {} features a frame, which do not fill the model's {}",
                            preprocessor ? preprocessor->name : "recording", features,
                            tensor.describe()));
  }

  Recording recording = decode_recording(file);
  std::vector<std::string> notes = {
      fmt::format("{:.2f} s at {} Hz",
                  static_cast<double>(recording.samples.size()) / recording.rate, recording.rate)};
  if (recording.source_channels > 1) notes[0] += ", mixed to mono";
  if (recording.rate != options.sample_rate) {
    recording = resample(recording, options.sample_rate);
    notes[0] += fmt::format(", resampled to {} Hz (--sample-rate changes that)", recording.rate);
  }

  Framing framing{listener.count(), listener.count(), tensor.count() / features};
  if (options.hop_milliseconds || preprocessor) {
    const double hop =
        options.hop_milliseconds ? *options.hop_milliseconds : preprocessor->hop_milliseconds;
    const size_t samples = std::max(1LL, std::llround(hop * recording.rate / 1000));
    framing.hop = options.hop_milliseconds ? samples : std::min(samples, framing.length);
  }
  Array values = cut_frames(recording, framing, listener, notes);
  if (preprocessor) {
    notes.push_back(
        fmt::format("{} a frame from the {}", counted(features, "feature"), preprocessor->name));
    values =
        adapt_features(preprocessor->run(std::move(values)), preprocessor->output, tensor, notes);
  }
  return cut_into_invocations(std::move(values), tensor, std::move(notes));
}

}  // namespace midge::host
