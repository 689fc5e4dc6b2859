#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/flags/frontend_flags.h"
#include "cli/flags/range_flag.h"
#include "runner/feed.h"

namespace midge::host {

inline Option labels_option(std::string* path) {
  return {"--labels FILE", path,
          "The names of the classes, one on each line. By default, those packed into the model"};
}

// The options that name input files and say how to read them.
class InputFlags {
 public:
  void add_options(std::vector<Option>& options);

  const RangeFlag& range_flag() const { return range_flag_; }
  FrontendFlags& frontend_flags() { return frontend_flags_; }
  bool empty() const { return files_.empty(); }
  bool is_folder() const {
    return files_.size() == 1 && std::filesystem::is_directory(Path(files_[0]));
  }
  // Reads the files, and gives the job any shapes that they ask for, and a compiled one any front
  // end. `options` has those that the command decides.
  Feed feed(Job& job, InputOptions options = {}) const;
  // The same, but throws Error if they come to no invocation.
  Feed nonempty_feed(Job& job, InputOptions options = {}) const;

 private:
  void fill_in(InputOptions& options) const;

  std::vector<std::string> files_;
  RangeFlag range_flag_;
  std::string columns_;
  FrontendFlags frontend_flags_;
  std::string preprocessor_;
};

}  // namespace midge::host
