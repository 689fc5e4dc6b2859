#pragma once

#include <string>
#include <vector>

#include "program/program.h"

namespace midge::host {

// One value within a Params.
struct Field {
  std::string path;  // Such as "window.y.input".
  std::string literal;
};

struct PrintedParams {
  std::string initializer;  // In braces, with each field's name beside its value.
  std::vector<Field> fields;
};

PrintedParams print_params(const ProgramStep& step);

}  // namespace midge::host
