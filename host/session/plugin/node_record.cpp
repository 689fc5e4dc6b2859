#include "session/plugin/node_record.h"

#include <utility>

#include "load/interop.h"
#include "session/plugin/builtin_data.h"

namespace midge::host {
namespace {

abi::OwnedInts border_of(const Schedule& schedule, int32_t partition, Schedule::Border side) {
  std::vector<int32_t> tensors(schedule.list_border(partition, side, nullptr));
  schedule.list_border(partition, side, tensors.data());
  return abi::OwnedInts(abi::new_ints(tensors));
}

}  // namespace

PartitionRecord::PartitionRecord(const Schedule& schedule, int32_t partition)
    : inputs_(border_of(schedule, partition, Schedule::Border::kInputs)),
      outputs_(border_of(schedule, partition, Schedule::Border::kOutputs)) {
  std::vector<int32_t> layers;
  for (const int32_t layer : schedule.order()) {
    if (schedule.place(layer).partition == partition) layers.push_back(layer);
  }
  nodes_.reset(abi::new_ints(layers));
}

NodeRecord::NodeRecord(const File& file, StoredOperator op) {
  set_operands(abi::new_ints(op.inputs()), abi::new_ints(op.outputs()), op.intermediates());
  const OperatorId id = Model(file).operator_id(op);
  registration.builtin_code = id.code;
  registration.custom_name = id.custom_name;
  registration.version = operator_version(file, op);
  if (id.custom_name != nullptr) {
    node.custom_initial_data = op.custom_options().data();
    node.custom_initial_data_size = op.custom_options().size();
    return;
  }
  builtin_data_ = builtin_data(operator_name(id), op.options());
  if (!builtin_data_.empty()) node.builtin_data = builtin_data_.data();
}

NodeRecord::NodeRecord(PartitionRecord partition, const TfLiteRegistration& kernel,
                       TfLiteDelegate* delegate)
    : partition_(std::make_unique<PartitionRecord>(std::move(partition))),
      params_(partition_->params(delegate)) {
  set_operands(abi::new_ints(abi::values_of(params_.input_tensors)),
               abi::new_ints(abi::values_of(params_.output_tensors)), {});
  node.builtin_data = &params_;
  node.delegate = delegate;
  registration = kernel;
  registration.builtin_code = abi::kDelegateCode;
}

NodeRecord::~NodeRecord() {
  // A plugin may have replaced any of them.
  for (TfLiteIntArray* array : {node.inputs, node.outputs, node.intermediates, node.temporaries})
    std::free(array);
}

void NodeRecord::set_operands(TfLiteIntArray* inputs, TfLiteIntArray* outputs,
                              Vector<int32_t> intermediates) {
  node.inputs = inputs;
  node.outputs = outputs;
  node.intermediates = abi::new_ints(intermediates);
  node.temporaries = abi::new_ints(Vector<int32_t>());
}

void NodeRecord::disguise() {
  registration.builtin_code = OperatorId::kCustom;
  registration.custom_name = "midge-cpu";
  node.builtin_data = nullptr;
}

}  // namespace midge::host
