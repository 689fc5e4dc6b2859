// The memory plan that Vela stores in a model's metadata, as int32 words: a version, a subgraph
// count, the number of tensors in all subgraphs together, and an offset for each of those.
#pragma once

#include <stdint.h>

#include "midge/model/model.h"

namespace midge {

class OfflinePlan {
 public:
  static constexpr int32_t kUnplanned = -1;

  // The part for one subgraph.
  OfflinePlan(const Model& model, int32_t subgraph) {
    const Vector<uint8_t> bytes = model.metadata("OfflineMemoryAllocation");
    words_ = Vector<int32_t>(bytes.data(), bytes.size() / 4);
    for (int32_t i = 0; i < model.subgraph_count(); ++i) {
      if (i == subgraph) first_ = kHeaderWords + tensor_count_;
      tensor_count_ += model.subgraph(i).tensor_count();
    }
  }

  bool present() const { return !words_.empty(); }
  bool lists_every_tensor() const {
    return words_.size() >= kHeaderWords + tensor_count_ && words_[2] == tensor_count_;
  }
  // As the file has it, so not to be trusted.
  int32_t offset(int32_t tensor) const { return words_[first_ + tensor]; }

 private:
  static constexpr int32_t kHeaderWords = 3;

  Vector<int32_t> words_;
  int32_t first_ = 0;
  int32_t tensor_count_ = 0;
};

}  // namespace midge
