#include "cli/flags/plan_flags.h"

#include "cli/flags/job_flags.h"

namespace midge::host {

void PlanFlags::add_options(std::vector<Option>& options) {
  options.emplace_back("--compiled", &compiled_,
                       "Report on the code that 'midge compile' generates from the same flags");
  compile_flags_.add_options(options);
  options.push_back(range_flag_.option());
  frontend_flags_.add_options_for_code(options);
  options.push_back(Option("--kernels KIND", &kernels_, "The kernels").one_of(kernels_names()));
  options.emplace_back("--signature NAME", &signature_,
                       "The signature to report on, in place of the main graph");
}

Options PlanFlags::load_options() const {
  Options options;
  options.kernels = kernels_named(kernels_);
  if (!signature_.empty()) options.signature = signature_.c_str();
  return options;
}

std::optional<CompileOptions> PlanFlags::compilation(const std::vector<uint8_t>& model) const {
  if (!compiled_) compile_flags_.require_none();
  Job job;
  if (compiled_) {
    job.model = model;
    job.signature = signature_;
    job.compilation = compile_flags_.compile_options();
  }
  range_flag_.apply_to(job);
  frontend_flags_.apply_to_code(job);
  return job.compilation;
}

}  // namespace midge::host
