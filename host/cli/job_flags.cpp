#include "cli/job_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/model_file.h"

namespace midge::host {
namespace {

// In the order of the enumeration.
const std::vector<std::string> kKernelNames = {"tuned", "packed", "portable"};

Kernels choose_kernels(const std::string& name, const Target& target) {
  if (name.empty()) return target.emulated() ? Kernels::kTuned : Kernels::kPacked;
  return static_cast<Kernels>(std::find(kKernelNames.begin(), kKernelNames.end(), name) -
                              kKernelNames.begin());
}

}  // namespace

Option model_option(std::string* location) {
  return Option("MODEL", location, "A .tflite file, or C source that holds one as an array")
      .required();
}

Option target_option(std::string* name) {
  return Option("--target TARGET", name, "The chip").one_of(target_names());
}

std::vector<Option> JobFlags::options() {
  return {
      model_option(&model_),
      target_option(&target_),
      Option("--kernels KIND", &kernels_,
             "The kernels, by default packed on the host and tuned elsewhere")
          .one_of(kKernelNames),
      Option("--signature NAME", &signature_, "The signature to run, in place of the main graph"),
  };
}

Job JobFlags::job() const {
  Job job;
  job.target = &find_target(target_);
  job.kernels = choose_kernels(kernels_, *job.target);
  job.signature = signature_;
  job.model = read_model(model_);
  return job;
}

std::string describe_engine(const Job& job) {
  return fmt::format("the interpreter with {} kernels",
                     kKernelNames[static_cast<size_t>(job.kernels)]);
}

}  // namespace midge::host
