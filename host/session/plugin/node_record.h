#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "midge/model/model.h"
#include "midge/offload/schedule.h"
#include "session/plugin/abi.h"

namespace midge::host {

// A partition as plugins are told of it.
class PartitionRecord {
 public:
  PartitionRecord(const Schedule& schedule, int32_t partition);

  TfLiteDelegateParams params(TfLiteDelegate* delegate) const {
    return {delegate, nodes_.get(), inputs_.get(), outputs_.get()};
  }

 private:
  abi::OwnedInts nodes_;
  abi::OwnedInts inputs_;
  abi::OwnedInts outputs_;
};

// A node as a plugin sees it: a layer of the file, or a partition.
class NodeRecord {
 public:
  NodeRecord(const File& file, StoredOperator op);
  // `delegate` is null for a partition of another accelerator.
  NodeRecord(PartitionRecord partition, const TfLiteRegistration& kernel, TfLiteDelegate* delegate);
  NodeRecord(const NodeRecord&) = delete;
  NodeRecord& operator=(const NodeRecord&) = delete;
  ~NodeRecord();

  // Makes it a custom operator that no plugin knows, so that none looks further or claims it.
  void disguise();

  TfLiteNode node = {};
  TfLiteRegistration registration = {};

 private:
  void set_operands(TfLiteIntArray* inputs, TfLiteIntArray* outputs, Vector<int32_t> intermediates);

  std::vector<uint8_t> builtin_data_;
  std::unique_ptr<PartitionRecord> partition_;
  TfLiteDelegateParams params_ = {};
};

}  // namespace midge::host
