#pragma once

#include "midge/loader/loader.h"
#include "midge/loader/node.h"

namespace midge {

// An array of the file that is no tensor's data, as an operand of a step. Null if it is empty.
template <class T>
Memory in_model(Node& node, Vector<T> values) {
  if (values.empty()) return {};
  return {node.loader().in_model(values.data()), static_cast<uint32_t>(values.size() * sizeof(T))};
}

}  // namespace midge
