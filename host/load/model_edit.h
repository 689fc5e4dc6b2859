#pragma once

#include <cstdint>
#include <vector>

#include "midge/model/flatbuffer.h"

namespace midge::host {

// New values for a list of int32 in a model. The model must have the list, though it may be empty.
struct ListEdit {
  Table table;
  int field;
  std::vector<int32_t> values;
};

// A copy of `model` with these changes. The tables are views of `model` itself.
std::vector<uint8_t> with_lists(const std::vector<uint8_t>& model,
                                const std::vector<ListEdit>& edits);

// A copy of `model` in which these subgraphs have no inputs, outputs or operators.
std::vector<uint8_t> with_empty_subgraphs(const std::vector<uint8_t>& model,
                                          const std::vector<int32_t>& subgraphs);

}  // namespace midge::host
