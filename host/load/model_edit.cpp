#include "load/model_edit.h"

#include "load/interop.h"
#include "midge/base/numeric.h"
#include "midge/model/model.h"

namespace midge::host {

// A FlatBuffer's offsets point forwards, so a new list at the end of the file can take the place of
// the old one. Nothing has to move, and whatever shares the old list keeps it.
std::vector<uint8_t> with_lists(const std::vector<uint8_t>& model,
                                const std::vector<ListEdit>& edits) {
  constexpr size_t kWord = sizeof(uint32_t);
  std::vector<uint8_t> bytes = model;
  for (const auto& [table, field, values] : edits) {
    const size_t old_list = table.vector<int32_t>(field).data() - model.data() - kWord;
    const size_t link = old_list - table.get<uint32_t>(field);
    const size_t new_list = round_up(bytes.size(), kWord);
    bytes.resize(new_list + kWord * (1 + values.size()));
    store_unaligned(&bytes[link], static_cast<uint32_t>(new_list - link));
    store_unaligned(&bytes[new_list], static_cast<uint32_t>(values.size()));
    for (size_t i = 0; i < values.size(); ++i) {
      store_unaligned(&bytes[new_list + kWord * (1 + i)], values[i]);
    }
  }
  return bytes;
}

std::vector<uint8_t> with_empty_subgraphs(const std::vector<uint8_t>& model,
                                          const std::vector<int32_t>& subgraphs) {
  enum Field { kInputs = 1, kOutputs, kOperators };
  const File file = file_of({model.data(), model.size()});
  std::vector<ListEdit> edits;
  for (const int32_t subgraph : subgraphs) {
    const Table table = Model(file).subgraph(subgraph).table;
    for (const int field : {kInputs, kOutputs, kOperators}) {
      if (!table.vector<int32_t>(field).empty()) edits.push_back({table, field, {}});
    }
  }
  return with_lists(model, edits);
}

}  // namespace midge::host
