#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/text.h"
#include "inputs/decoders/recording.h"
#include "inputs/input.h"
#include "inputs/row_order.h"
#include "midge/error.h"
#include "program/listener.h"

namespace midge::host {
namespace {

constexpr size_t kMaxFramedSamples = size_t{1} << 27;
constexpr size_t kMaxDecisionSamples = size_t{1} << 24;

int16_t as_pcm(double sample) {
  return static_cast<int16_t>(std::clamp(std::round(sample * 32768), -32768.0, 32767.0));
}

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
    reals[i] = pcm ? as_pcm(sample) : sample;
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

// What the user or the model's metadata says.
std::optional<int> stated_sample_rate(const TensorInfo& tensor, const InputOptions& options) {
  const uint32_t rate = tensor.metadata.sample_rate;
  if (options.sample_rate || rate == 0) return options.sample_rate;
  if (rate < kMinSampleRate || rate > kMaxSampleRate) {
    throw Error(fmt::format("the model's metadata asks for {} Hz; give --sample-rate from {} to {}",
                            rate, kMinSampleRate, kMaxSampleRate));
  }
  return static_cast<int>(rate);
}

// Nothing if the model takes the waveform itself.
std::optional<Preprocessor> choose_preprocessor(const TensorInfo& tensor, int sample_rate,
                                                const InputOptions& options) {
  if (options.preprocessor) {
    check_features_fit(*options.preprocessor, tensor);
    return options.preprocessor;
  }
  if (tensor.metadata.sound_channels > 1) {
    throw Error(
        fmt::format("the model takes {} channels of sound, and midge mixes a recording to "
                    "one; save the samples as a .npy file",
                    tensor.metadata.sound_channels));
  }
  const Frontend& frontend =
      options.frontend ? *options.frontend : evident_frontend(tensor, sample_rate);
  if (frontend.features == Features::kWaveform) return std::nullopt;
  return make_preprocessor(frontend, sample_rate, tensor, options.hop.has_value());
}

Framing choose_framing(const TensorInfo& tensor, const std::optional<Preprocessor>& preprocessor,
                       int sample_rate, const InputOptions& options) {
  const size_t length = (preprocessor ? preprocessor->input : tensor).count();
  Framing framing = {length, length,
                     preprocessor ? tensor.count() / preprocessor->output.count() : 1};
  if (options.hop || preprocessor) {
    const double hop = options.hop ? *options.hop : preprocessor->hop_milliseconds;
    const size_t samples = std::max(1LL, std::llround(hop * sample_rate / 1000));
    framing.hop = options.hop ? samples : std::min(samples, length);
  }
  return framing;
}

void check_span(const Framing& framing) {
  if (framing.later_samples() <= kMaxDecisionSamples) return;
  throw Error(fmt::format(
      "in compiled code, the model's frames can span up to {} samples; use a shorter --hop",
      grouped(kMaxDecisionSamples)));
}

}  // namespace

Input audio_input(std::string_view file, const TensorInfo& tensor, const InputOptions& options) {
  Recording recording = decode_recording(file);
  const std::optional<int> stated_rate = stated_sample_rate(tensor, options);
  const int rate = stated_rate.value_or(kSpeechSampleRate);
  const std::optional<Preprocessor> preprocessor = choose_preprocessor(tensor, rate, options);
  const TensorInfo& listener = preprocessor ? preprocessor->input : tensor;
  if (!can_hold_waveform(listener)) {
    throw Error(fmt::format("this is a recording, but the {} takes {}, which is not a waveform",
                            preprocessor ? "preprocessor" : "model", listener.describe()));
  }
  // Features imply their rate, and a waveform does not.
  if (options.frontend && !preprocessor && !stated_rate && recording.rate != rate) {
    throw Error(
        fmt::format("it is at {0} Hz, and the model does not say which rate it takes. Give "
                    "--sample-rate {0} or the rate that it was trained on, such as {1}.",
                    recording.rate, rate));
  }

  std::vector<std::string> notes = {
      fmt::format("{:.2f} s at {} Hz",
                  static_cast<double>(recording.samples.size()) / recording.rate, recording.rate)};
  if (recording.source_channels > 1) notes[0] += ", mixed to mono";
  if (recording.rate != rate) {
    recording = resample(recording, rate);
    notes[0] += fmt::format(", resampled to {} Hz", rate);
  }

  const size_t width = preprocessor ? preprocessor->output.count() : tensor.count();
  const Framing framing = choose_framing(tensor, preprocessor, rate, options);
  Array values = cut_frames(recording, framing, listener, notes);
  if (preprocessor) {
    notes.push_back(
        fmt::format("{} a frame from the {}", counted(width, "feature"), preprocessor->name));
    values =
        adapt_features(preprocessor->run(std::move(values)), preprocessor->output, tensor, notes);
    values = in_tensor_order(std::move(values), tensor, width);
  }
  Input input = cut_into_invocations(std::move(values), tensor, std::move(notes));
  if (options.keeps_sound && preprocessor)
    input.sound = sound_records(recording.samples, framing, input.invocations());
  return input;
}

Array sound_records(const std::vector<float>& samples, const Framing& framing, size_t invocations) {
  check_span(framing);
  const size_t length = sound_record_length(framing);
  std::vector<int16_t> records(invocations * length);
  records[0] = 1;
  for (size_t i = 0, at = 0; i < invocations; ++i) {
    const size_t count = i == 0 ? framing.first_samples() : framing.later_samples();
    for (size_t k = 0; k < count && at < samples.size(); ++k)
      records[i * length + 1 + k] = as_pcm(samples[at++]);
  }
  Array array =
      Array::zeros(Type::kInt16, {static_cast<int64_t>(invocations), static_cast<int64_t>(length)});
  std::memcpy(array.bytes.data(), records.data(), array.bytes.size());
  return array;
}

FrontendProgram frontend_for_code(const TensorInfo& tensor, const End& end,
                                  const InputOptions& options) {
  if (tensor.count() == 0) throw Error(fmt::format("no front end can fill {}", tensor.describe()));
  const int rate = stated_sample_rate(tensor, options).value_or(kSpeechSampleRate);
  const Framing framing =
      choose_framing(tensor, choose_preprocessor(tensor, rate, options), rate, options);
  check_span(framing);
  return frontend_in_code(*options.frontend, rate, framing, tensor, end);
}

}  // namespace midge::host
