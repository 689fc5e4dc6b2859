#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/flags/compile_flags.h"
#include "cli/flags/frontend_flags.h"
#include "cli/flags/range_flag.h"

namespace midge::host {

// The options that say which plan a report is of: the interpreter's, or that of the code which
// `midge compile` generates from the same flags. --ram is left to the command.
class PlanFlags {
 public:
  void add_options(std::vector<Option>& options);

  const std::string& signature() const { return signature_; }
  // It points into this object.
  Options load_options() const;
  // Nothing for the interpreter. Throws UsageError for a flag of compiled code without --compiled.
  std::optional<CompileOptions> compilation(const std::vector<uint8_t>& model) const;

 private:
  bool compiled_ = false;
  CompileFlags compile_flags_;
  RangeFlag range_flag_;
  FrontendFlags frontend_flags_;
  std::string kernels_ = "tuned";
  std::string signature_;
};

}  // namespace midge::host
