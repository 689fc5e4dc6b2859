#include "cli/input_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <sstream>

#include "cli/progress_bar.h"
#include "cli/values.h"
#include "io/model_file.h"
#include "io/recording.h"
#include "io/text.h"
#include "midge/error.h"

namespace midge::host {
namespace {

std::vector<std::string> split_at_commas(const std::string& text) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, ',');) parts.emplace_back(trim(part));
  return parts;
}

Range parse_range(const std::string& text) {
  constexpr double kLargest = 1e9;
  const std::vector<std::string> ends = split_at_commas(text);
  if (ends.size() != 2) {
    throw UsageError(
        fmt::format("--range: '{}' is not raw or two numbers, such as 0,255 or -1,1", text));
  }
  return {parse_number("--range", ends[0], -kLargest, kLargest),
          parse_number("--range", ends[1], -kLargest, kLargest)};
}

FrontendShape parse_frontend(const std::string& text) {
  const std::vector<std::string> parts = split_at_commas(text);
  const auto is_whole = [](const std::string& part) {
    return !part.empty() && part.find_first_not_of("0123456789") == std::string::npos;
  };
  if (parts.size() > 2 || !std::all_of(parts.begin(), parts.end(), is_whole)) {
    throw UsageError(fmt::format(
        "--frontend: '{}' is not the channels and perhaps the window in ms, such as 40 or 32,25",
        printable(text)));
  }
  FrontendShape shape;
  shape.channels = parse_whole_number("--frontend's channels", parts[0], 1, 256);
  if (parts.size() == 2) {
    shape.window_milliseconds = parse_whole_number("--frontend's window", parts[1], 5, 128);
  }
  return shape;
}

}  // namespace

void InputFlags::add_options(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {
          {"-i,--input FILE", &files_,
           "One for each input, in the model's order: .npy, .bin, a picture, a recording or a CSV "
           "table. A model with one input also takes a folder of them"},
          {"--range LOW,HIGH", &range_,
           "Pictures: the real values of black and white. By default a quantised input's whole "
           "range, and 0,1 for floats. 'raw' takes their bytes as the input's own"},
          {"--columns A,B", &columns_,
           "Tables: the columns to use, by heading or by number from 1"},
          {"--frontend CHANNELS[,MS]", &frontend_,
           "Recordings: make features with TFLM's micro frontend. An input that is quantised for "
           "them, as in micro_speech and ESPHome, gets 40,30 without this"},
          {"--preprocessor MODEL", &preprocessor_,
           "Recordings: a model that turns each frame of sound into features"},
          {"--sample-rate HZ", &sample_rate_, "Recordings: the rate that the model expects"},
          {"--hop MS", &hop_,
           "Recordings: the time from one frame to the next. By default a frame's length, or for "
           "features 20, and 10 if the model takes only a few frames at a time"},
      });
}

InputOptions InputFlags::input_options() const {
  InputOptions options;
  options.raw_pixels = range_ == "raw";
  if (!range_.empty() && !options.raw_pixels) options.pixel_range = parse_range(range_);
  options.columns = split_at_commas(columns_);
  options.sample_rate =
      parse_whole_number("--sample-rate", sample_rate_, kMinSampleRate, kMaxSampleRate);
  if (!hop_.empty()) options.hop_milliseconds = parse_number("--hop", hop_, 0.01, 60000);
  if (!frontend_.empty() && !preprocessor_.empty()) {
    throw UsageError("--frontend and --preprocessor both make the features: give only one");
  }
  if (!frontend_.empty()) options.frontend = parse_frontend(frontend_);
  if (!preprocessor_.empty()) options.preprocessor = load_preprocessor(read_model(preprocessor_));
  return options;
}

Feed InputFlags::feed(Job& job) const {
  std::optional<ProgressBar> bar;
  return read_feed(job, {files_.begin(), files_.end()}, input_options(), [&](size_t files) {
    if (!bar) bar.emplace("Reading", files);
    bar->advance();
  });
}

Feed InputFlags::nonempty_feed(Job& job) const {
  Feed read = feed(job);
  if (read.batch.requests.empty()) {
    throw Error("the inputs are empty sequences; give at least one sample");
  }
  return read;
}

}  // namespace midge::host
