#pragma once

#include <stddef.h>

#include "tensorflow/lite/micro/micro_resource_variable.h"

namespace tflite {

// What a kernel can learn of the whole model. It cannot run a subgraph, since midge lays subgraphs
// out at load, where IF, WHILE and CALL_ONCE use them.
class MicroGraph {
 public:
  int NumSubgraphs() const;
  // 0 for a subgraph that does not exist.
  size_t NumSubgraphInputs(int subgraph) const;
  size_t NumSubgraphOutputs(int subgraph) const;
  // What the interpreter was given, which may be null.
  MicroResourceVariables* GetResourceVariables() const { return variables_; }

 private:
  friend class MicroInterpreter;

  const Model* model_ = nullptr;
  MicroResourceVariables* variables_ = nullptr;
};

}  // namespace tflite
