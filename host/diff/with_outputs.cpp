#include "diff/with_outputs.h"

#include "load/model_edit.h"
#include "midge/error.h"
#include "midge/model/model.h"

namespace midge::host {

Job with_outputs(Job job, const std::vector<int32_t>& tensors) {
  constexpr int kOutputsField = 2;
  const File file = file_of(job.model_bytes());
  const Subgraph graph = job.graph_in(file);
  if (graph.outputs().empty()) throw Error("the model has no outputs; convert it again with some");
  job.model = with_lists(job.model, {{graph.table, kOutputsField, tensors}});
  return job;
}

}  // namespace midge::host
