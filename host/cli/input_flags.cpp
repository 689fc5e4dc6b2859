#include "cli/input_flags.h"

#include <fmt/core.h>

#include <optional>
#include <sstream>

#include "cli/progress_bar.h"
#include "cli/values.h"
#include "io/model_file.h"
#include "io/recording.h"
#include "io/text.h"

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
          {"--preprocessor MODEL", &preprocessor_,
           "Recordings: a model that turns each frame of sound into features"},
          {"--sample-rate HZ", &sample_rate_, "Recordings: the rate that the model expects"},
          {"--hop MS", &hop_,
           "Recordings: the time from one frame to the next. By default a frame's length, or 20 "
           "with a preprocessor"},
      });
}

InputOptions InputFlags::input_options() const {
  InputOptions options;
  options.raw_pixels = range_ == "raw";
  if (!range_.empty() && !options.raw_pixels) options.pixel_range = parse_range(range_);
  options.columns = split_at_commas(columns_);
  options.sample_rate =
      static_cast<int>(parse_number("--sample-rate", sample_rate_, kMinSampleRate, kMaxSampleRate));
  if (!hop_.empty()) options.hop_milliseconds = parse_number("--hop", hop_, 0.01, 60000);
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

}  // namespace midge::host
