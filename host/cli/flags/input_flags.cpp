#include "cli/flags/input_flags.h"

#include <fmt/core.h>

#include <optional>

#include "base/text.h"
#include "cli/progress_bar.h"
#include "cli/values.h"
#include "formats/model_file.h"
#include "midge/error.h"

namespace midge::host {

void InputFlags::add_options(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {
          {"-i,--input FILE", &files_,
           "One for each input, in the model's order: .npy, .bin, a picture, a recording or a CSV "
           "table. A model with one input also takes a folder of them"},
          range_flag_.option(),
          {"--columns A,B-C", &columns_,
           "Tables: the columns to use, or ranges of them, by heading or by number from 1"},
          {"--preprocessor MODEL", &preprocessor_,
           "Recordings: a model that turns each frame of sound into features"},
      });
  frontend_flags_.add_options(options);
}

void InputFlags::fill_in(InputOptions& options) const {
  range_flag_.apply_to(options);
  options.columns = split_at_commas(columns_);
  options.several_files = files_.size() > 1;
  if (frontend_flags_.is_given() && !preprocessor_.empty()) {
    throw UsageError("--frontend and --preprocessor both make the features: give only one");
  }
  frontend_flags_.apply_to(options);
  if (!preprocessor_.empty()) options.preprocessor = load_preprocessor(read_model(preprocessor_));
}

Feed InputFlags::feed(Job& job, InputOptions options) const {
  fill_in(options);
  range_flag_.apply_to(job);
  options.keeps_sound = job.compilation && options.frontend;
  std::optional<ProgressBar> bar;
  Feed feed = read_feed(job, {files_.begin(), files_.end()}, options, [&](size_t files) {
    if (!bar) bar.emplace("Reading", files);
    bar->advance();
  });
  if (!feed.sounds.empty()) {
    auto& [input, sound] = *feed.sounds.begin();
    frontend_flags_.apply_to(job, input);
    feed.batch.inputs[input] = std::move(sound);
    feed.notes.push_back(fmt::format("input {}: the compiled code makes those features", input));
  }
  return feed;
}

Feed InputFlags::nonempty_feed(Job& job, InputOptions options) const {
  Feed read = feed(job, std::move(options));
  if (read.batch.requests.empty()) {
    throw Error("the inputs are empty sequences; give at least one sample");
  }
  return read;
}

}  // namespace midge::host
