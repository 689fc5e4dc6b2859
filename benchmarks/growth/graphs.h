// int8 models of any number of operators, in the forms that stress different parts of midge.
#pragma once

#include <cstdint>
#include <vector>

namespace midge::growth {

struct GraphForm {
  const char* name;
  std::vector<uint8_t> (*make)(int operators);
};

const std::vector<GraphForm>& graph_forms();

}  // namespace midge::growth
