// What a model may not exceed. docs/limits.md lists these for users.
#pragma once

#include <stdint.h>

namespace midge {

constexpr int kMaxRank = 8;

// Of a model, an arena or a tensor, and so also of any count of elements or one dimension.
constexpr uint32_t kMaxBytes = (uint32_t{1} << 30) - 1;

constexpr int kMaxSubgraphs = 1 << 12;
constexpr int kMaxNesting = 8;
constexpr int32_t kMaxTensors = 1 << 22;

// Of operators, counting a subgraph once for each place that calls it.
constexpr int32_t kMaxOperators = 1 << 20;

// Of the pairs of an operator and a type that are listed for one model. Each takes a pass over it.
constexpr int kMaxRequirements = 1 << 10;

}  // namespace midge
