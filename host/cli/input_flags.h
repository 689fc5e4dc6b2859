#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "runner/feed.h"

namespace midge::host {

// The options that name input files and say how to read them.
class InputFlags {
 public:
  void add_options(std::vector<Option>& options);

  bool empty() const { return files_.empty(); }
  // Reads the files, and gives the job any shapes that they ask for.
  Feed feed(Job& job) const;
  // The same, but throws Error if they come to no invocation.
  Feed nonempty_feed(Job& job) const;

 private:
  InputOptions input_options() const;

  std::vector<std::string> files_;
  std::string range_;
  std::string columns_;
  std::string frontend_;
  std::string preprocessor_;
  std::string sample_rate_;
  std::string hop_;
};

}  // namespace midge::host
