#include "model_file.h"
#include "tensorflow/lite/micro/micro_graph.h"

namespace tflite {

using midge::tflm::file_of;

int MicroGraph::NumSubgraphs() const {
  const midge::File file = file_of(model_);
  return midge::Model(file).subgraph_count();
}

size_t MicroGraph::NumSubgraphInputs(int subgraph) const {
  const midge::File file = file_of(model_);
  return midge::Model(file).subgraph(subgraph).inputs().size();
}

size_t MicroGraph::NumSubgraphOutputs(int subgraph) const {
  const midge::File file = file_of(model_);
  return midge::Model(file).subgraph(subgraph).outputs().size();
}

}  // namespace tflite
