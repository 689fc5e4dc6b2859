#include "cli/flags/job_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/flags/signature_choice.h"
#include "cli/values.h"
#include "formats/model_file.h"

namespace midge::host {
namespace {

// In the order of the enumeration.
const std::vector<std::string> kKernelNames = {"tuned", "packed", "portable"};

Kernels choose_kernels(const std::string& name, const Target& target) {
  if (name.empty()) return !target.is_host() ? Kernels::kTuned : Kernels::kPacked;
  return kernels_named(name);
}

}  // namespace

const std::vector<std::string>& kernels_names() { return kKernelNames; }

Kernels kernels_named(const std::string& name) {
  return static_cast<Kernels>(std::find(kKernelNames.begin(), kKernelNames.end(), name) -
                              kKernelNames.begin());
}

Option model_option(std::string* location) {
  return Option("MODEL", location, "A .tflite file, or C source that holds one as an array")
      .required();
}

std::vector<Option> JobFlags::options() {
  std::vector<Option> options = {model_option(&model_)};
  target_flags_.add_options(options,
                            needs_target_ ? "The chip, which is required" : kHostByDefault);
  if (!compiled_) {
    options.emplace_back("--compiled", &compiled_, "Use the code that 'midge compile' generates");
  }
  compile_flags_.add_options(options);
  options.insert(
      options.end(),
      {
          Option("--ram SIZE", &ram_, "The most arena that compiled code may take, such as 48K"),
          Option("--kernels KIND", &kernels_,
                 "The kernels, by default packed on the host and tuned elsewhere")
              .one_of(kKernelNames),
          Option("--signature NAME", &signature_,
                 "The signature to use, in place of the main graph"),
          shape_flag_.option(),
      });
  return options;
}

Job JobFlags::job(bool has_input_files) const {
  if (needs_target_ && !target_flags_.is_given()) {
    throw UsageError("--target is required, or --board in its place");
  }
  Job job;
  if (compiled_) {
    job.compilation = compile_flags_.compile_options();
    job.compilation->ram = target_flags_.ram_limit(ram_, !job.compilation->regions.empty());
  } else {
    job.regions = compile_flags_.interpreter_regions();
    if (!ram_.empty()) throw UsageError("--ram is for compiled code; add --compiled");
  }
  job.target = &target_flags_.target();
  job.kernels = choose_kernels(kernels_, *job.target);
  job.signature = signature_;
  job.model = without_refused_signatures(read_model(model_), signature_);
  shape_flag_.apply_to(job, has_input_files);
  return job;
}

std::string describe_engine(const Job& job) {
  if (job.compilation) {
    if (job.compilation->optimize == Optimize::kBalanced) return "compiled";
    return job.compilation->optimize == Optimize::kRam ? "compiled for RAM" : "compiled for speed";
  }
  return fmt::format("the interpreter with {} kernels{}",
                     kKernelNames[static_cast<size_t>(job.kernels)],
                     job.threads > 1 ? fmt::format(" and {} threads", job.threads) : "");
}

}  // namespace midge::host
