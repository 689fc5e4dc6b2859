// The ways from sound to a model's input, and how to tell which one a model takes.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "inputs/tensor_info.h"

namespace midge::host {

struct End;
struct Framing;
struct FrontendProgram;

// That of nearly every small model for speech, and of all the presets.
constexpr int kSpeechSampleRate = 16000;

// Turns each frame of sound into features.
struct Preprocessor {
  TensorInfo input;
  TensorInfo output;
  // Both arrays have a leading axis of frames. Each call starts from a fresh state.
  std::function<Array(Array frames)> run;
  const char* name = "preprocessor";
  double hop_milliseconds = 20;  // Unless the user says. That of TFLM's speech examples.
};

// kMfcc is what TensorFlow's Mfcc operator makes. For kPeakMfcc, each invocation's sound is first
// divided by its highest sample.
enum class Features { kWaveform, kMicro, kMfcc, kPeakMfcc };

struct Frontend {
  const char* name;
  const char* summary;
  Features features;
  int width = 0;  // Features of each frame.
  int window_milliseconds = 0;
  int hop_milliseconds = 0;  // If 0, the number of frames that the input takes has to tell.
  int frames = 0;            // If not 0, the hop is known only for an input of so many frames.

  int window_samples(int sample_rate) const { return window_milliseconds * sample_rate / 1000; }
};

// What `--frontend CHANNELS[,MS]` starts from.
constexpr Frontend kAnyMicroFrontend = {
    "CHANNELS[,MS]",
    "the micro frontend with other channels or another window, such as 40 or 32,25",
    Features::kMicro, 40, 30};

// The preset of this name, or null.
const Frontend* find_frontend(std::string_view name);
// "waveform, micro_speech, ..."
std::string frontend_names(bool with_waveform = true);
// An indented line for each value of --frontend, each after a line break.
std::string frontend_choices();

// Whether the input has the shape and the type for samples, which is no sign that it takes them.
bool can_hold_waveform(const TensorInfo& tensor);

// What the input evidently takes. Throws Error, naming --frontend, if it does not show that.
const Frontend& evident_frontend(const TensorInfo& tensor, int sample_rate);

// For any frontend but the waveform. Throws Error if the hop is neither given nor evident.
Preprocessor make_preprocessor(const Frontend& frontend, int sample_rate, const TensorInfo& tensor,
                               bool hop_is_given);

// How a front end leaves its features. Real ones are quantised for an integer type.
struct FeatureForm {
  Type type = Type::kFloat32;
  float scale = 0;
  int32_t zero_point = 0;
  bool by_columns = false;  // Whether they are [features, frames].
};

// The front end that fills `tensor` in generated code, which has it as `end` says. Throws Error if
// that is of a type or an order that no front end makes.
FrontendProgram frontend_in_code(const Frontend& frontend, int sample_rate, const Framing& framing,
                                 const TensorInfo& tensor, const End& end);

// Throws Error unless whole frames of its features fill the input.
void check_features_fit(const Preprocessor& preprocessor, const TensorInfo& tensor);

}  // namespace midge::host
