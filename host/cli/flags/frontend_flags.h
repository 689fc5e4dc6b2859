#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "inputs/input.h"
#include "runner/job.h"

namespace midge::host {

// The options that say how sound becomes a model's input, both for recordings and in compiled code.
class FrontendFlags {
 public:
  void add_options(std::vector<Option>& options);
  // For a command that may have no recording to show which input takes the sound.
  Option input_option();
  // For a command that reads no input files: all of those, in the words that suit it.
  void add_options_for_code(std::vector<Option>& options);

  void apply_to(InputOptions& options) const;
  // Puts the front end into the job's code, if it is compiled and --frontend names features.
  // `heard` is the input that was given a recording.
  void apply_to(Job& job, std::optional<size_t> heard = std::nullopt) const;
  // The same, but throws UsageError if that leaves any of the options without a use.
  void apply_to_code(Job& job) const;

  bool is_given() const { return !frontend_.empty(); }

 private:
  std::string frontend_;
  std::string sample_rate_;
  std::string hop_;
  std::string input_;
};

}  // namespace midge::host
