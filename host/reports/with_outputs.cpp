#include "reports/with_outputs.h"

#include "midge/error.h"
#include "midge/model/model.h"

namespace midge::host {

// A FlatBuffer's offsets point forwards, so a new list at the end of the file can take the place of
// the old one, and nothing has to move.
Job with_outputs(Job job, const std::vector<int32_t>& tensors) {
  constexpr int kOutputsField = 2;
  constexpr size_t kWord = sizeof(uint32_t);
  std::vector<uint8_t>& bytes = job.model;
  const File file = file_of(job.model_bytes());
  const Model model(file);
  const Subgraph graph =
      model.subgraph(job.signature.empty() ? 0 : model.find_signature(job.signature.c_str()));
  if (graph.outputs().empty()) throw Error("the model has no outputs; convert it again with some");

  const size_t old_list = graph.outputs().data() - bytes.data() - kWord;
  const size_t field = old_list - graph.table.get<uint32_t>(kOutputsField);
  const size_t new_list = (bytes.size() + kWord - 1) / kWord * kWord;
  bytes.resize(new_list + kWord * (1 + tensors.size()));
  store_unaligned(&bytes[field], static_cast<uint32_t>(new_list - field));
  store_unaligned(&bytes[new_list], static_cast<uint32_t>(tensors.size()));
  for (size_t i = 0; i < tensors.size(); ++i) {
    store_unaligned(&bytes[new_list + kWord * (1 + i)], tensors[i]);
  }
  return job;
}

}  // namespace midge::host
