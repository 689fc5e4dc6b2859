#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace midge::host {

enum class Severity : uint8_t {
  kProblem,  // The model will not run, or does not fit.
  kUnknown,  // Something that keeps the check from telling.
  kWarning,
};

struct Finding {
  Severity severity;
  std::string kind;                     // For scripts, such as "ram".
  std::string text;                     // The cause, then the fix.
  std::vector<std::string> lines = {};  // The code, command or list that the text introduces.
};

using Findings = std::vector<Finding>;

}  // namespace midge::host
