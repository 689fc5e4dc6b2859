// Which entries of an operator list a model needs.
#pragma once

#include <stdint.h>

#include "midge/model/builtin.h"
#include "midge/model/compression.h"
#include "midge/model/model.h"
#include "midge/operator.h"
#include "midge/span.h"

namespace midge {

struct Requirement {
  OperatorId id;
  Scheme scheme;
};

// Orders by number, then by custom name: negative, zero or positive.
int compare(OperatorId a, OperatorId b);

Requirement requirement_of(const Model& model, const Subgraph& graph, const StoredOperator& op);

// A sparse or compressed constant is expanded, for the operator that reads it, by one of these.
constexpr Requirement kSparseDecoder = {builtin::kDensify, Scheme::kAny};
constexpr Requirement kCompressionDecoder = {"TFLM_DECODE", Scheme::kAny};

// The first entry that meets the requirement, or null.
const Operator* find_operator(Span<const Operator> operators, Requirement requirement);

// Walks the distinct requirements of a whole model in order, up to kMaxRequirements, without memory
// to list them in:
//
//   for (Requirements all(model); all.next();) use(all.current());
class Requirements {
 public:
  explicit Requirements(const Model& model) : model_(model), compressed_(model) {}

  bool next();
  Requirement current() const { return current_; }

 private:
  void consider(Requirement candidate);
  void consider_subgraph(int32_t index);

  const Model& model_;
  CompressedTensors compressed_;
  Requirement current_ = {0, Scheme::kAny};
  Requirement best_ = {0, Scheme::kAny};
  int passes_ = 0;
  bool found_ = false;
};

}  // namespace midge
