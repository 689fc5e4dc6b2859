#include "session/plugin/node_record.h"

#include <utility>

#include "load/interop.h"
#include "session/plugin/builtin_data.h"

namespace midge::host {
namespace {

abi::OwnedInts border_of(const Schedule& schedule, int32_t partition, Schedule::Border side) {
  std::vector<int32_t> tensors(schedule.list_border(partition, side, nullptr));
  schedule.list_border(partition, side, tensors.data());
  return abi::OwnedInts(abi::new_array<int>(tensors));
}

abi::IntArray* copy_of(const abi::IntArray& array) {
  return abi::new_array<int>(Span<const int>(array.begin(), array.size));
}

}  // namespace

PartitionRecord::PartitionRecord(const Schedule& schedule, int32_t partition)
    : inputs_(border_of(schedule, partition, Schedule::Border::kInputs)),
      outputs_(border_of(schedule, partition, Schedule::Border::kOutputs)) {
  std::vector<int32_t> layers;
  for (const int32_t layer : schedule.order()) {
    if (schedule.place(layer).partition == partition) layers.push_back(layer);
  }
  nodes_.reset(abi::new_array<int>(layers));
}

NodeRecord::NodeRecord(const File& file, StoredOperator op) {
  set_operands(abi::new_array<int>(op.inputs()), abi::new_array<int>(op.outputs()),
               op.intermediates());
  const OperatorId id = Model(file).operator_id(op);
  registration.common.builtin_code = id.code;
  registration.common.custom_name = id.custom_name;
  registration.common.version = operator_version(file, op);
  if (id.custom_name != nullptr) {
    node.custom_options = op.custom_options().data();
    node.custom_options_size = op.custom_options().size();
    return;
  }
  builtin_data_ = builtin_data(operator_name(id), op.options());
  if (!builtin_data_.empty()) node.builtin_data = builtin_data_.data();
}

NodeRecord::NodeRecord(PartitionRecord partition, const abi::Registration& kernel,
                       abi::Delegate* delegate)
    : partition_(std::make_unique<PartitionRecord>(std::move(partition))),
      params_(partition_->params(delegate)) {
  set_operands(copy_of(*params_.inputs), copy_of(*params_.outputs), {});
  node.builtin_data = &params_;
  node.delegate = delegate;
  registration.common = kernel;
  registration.common.builtin_code = abi::kDelegateCode;
}

NodeRecord::~NodeRecord() {
  // A plugin may have replaced any of them.
  for (abi::IntArray* array : {node.inputs, node.outputs, node.intermediates, node.temporaries})
    std::free(array);
}

void NodeRecord::set_operands(abi::IntArray* inputs, abi::IntArray* outputs,
                              Vector<int32_t> intermediates) {
  node.inputs = inputs;
  node.outputs = outputs;
  node.intermediates = abi::new_array<int>(intermediates);
  node.temporaries = abi::new_array<int>(Vector<int32_t>());
}

void NodeRecord::disguise() {
  registration.common.builtin_code = OperatorId::kCustom;
  registration.common.custom_name = "midge-cpu";
  node.builtin_data = nullptr;
}

}  // namespace midge::host
