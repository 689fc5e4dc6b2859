#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "execution/job.h"

namespace midge::host {

// The model argument and --target, for any command. read_model() and find_target() take the values.
Option model_option(std::string* location);
Option target_option(std::string* name);

// The options that say which model runs, where and how.
class JobFlags {
 public:
  std::vector<Option> options();

  // Reads the model.
  Job job() const;

 private:
  std::string model_;
  std::string target_ = "host";
  std::string kernels_;
  std::string signature_;
};

// "the interpreter with tuned kernels"
std::string describe_engine(const Job& job);

}  // namespace midge::host
