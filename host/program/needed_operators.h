#pragma once

#include <string>
#include <vector>

#include "load/interop.h"
#include "midge/types/options.h"

namespace midge::host {

struct NeededOperator {
  std::string name;         // Such as "CONV_2D", or a custom operator's own.
  std::string stem;         // Such as "conv_2d". Empty if midge has no entry for it.
  std::string entry;        // Its name in midge::ops, such as "conv_2d_int8". Empty likewise.
  std::string advice;       // If midge has no entry: a line that says so, and what to do.
  bool is_bounded = false;  // The entry is the operator's second one, whose name ends in _bounded.
};

// Each entry that the model needs, once. The model need not load. `options` give its input shapes.
std::vector<NeededOperator> needed_operators(Bytes bytes, const Options& options = {});

// The runtime's files that define these entries, as paths in a SourceTree.
std::vector<std::string> sources_of(const std::vector<NeededOperator>& operators);

}  // namespace midge::host
