// What a load on the CPU finds out, which a plugin must be told before it can claim anything.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "load/layer.h"
#include "midge/types/operator.h"
#include "midge/types/options.h"
#include "midge/types/span.h"

namespace midge::host {

struct TensorSurvey {
  std::vector<int32_t> shape;
  bool is_stored = false;       // Its values are in the file.
  std::vector<uint8_t> folded;  // Its values, if it is arithmetic on shapes.
};

// Only what the load reaches is listed.
struct GraphSurvey {
  std::map<int32_t, ProgramLayer> layers;
  std::set<int32_t> stand_ins;  // The layers that midge cannot run, whose MACs are not known.
  std::map<int32_t, const char*> obstacles;  // Why no plugin can have a layer.
  std::map<int32_t, TensorSurvey> tensors;
};

struct Survey {
  std::map<int32_t, GraphSurvey> graphs;
};

// An operator that `operators` lacks is taken to give the shapes that the file says. Throws Error
// for any other fault.
Survey survey_model(Span<const uint8_t> model, Span<const Operator> operators, Options options);

}  // namespace midge::host
