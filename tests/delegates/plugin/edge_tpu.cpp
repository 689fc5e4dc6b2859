// Makes the calls that libedgetpu makes, and expects what it expects. In place of the compiled
// code, it gives each output byte as a sum of input bytes and of the node's options.
#include <cstring>

#include "plugin.h"

namespace test_plugin {
namespace {

struct Executable {
  const uint8_t* options;
  int size;
};

Plugin& device_of(abi::Context* context) {
  return *static_cast<Plugin*>(context->get_external_context(context, abi::kEdgeTpuContext));
}

void* init(abi::Context* context, const char* buffer, size_t /*length*/) {
  const auto& params = *reinterpret_cast<const abi::DelegateParams*>(buffer);
  if (params.nodes->size != 1) std::abort();
  trace_partition(device_of(context), "partition", params);
  const abi::Node original = layer_at(context, *params.nodes->begin()).node;
  return new Executable{static_cast<const uint8_t*>(original.custom_options),
                        original.custom_options_size};
}

void release(abi::Context* context, void* user_data) {
  trace(device_of(context), "free kernel");
  delete static_cast<Executable*>(user_data);
}

// The first input's first dimension is the batch.
abi::Status prepare(abi::Context* context, abi::Node* node) {
  const int batch = *context->tensors[*node->inputs->begin()].dims->begin();
  for (const int index : *node->outputs) {
    abi::Tensor& output = context->tensors[index];
    std::vector<int> dims(output.dims->begin(), output.dims->end());
    if (dims[0] == batch) continue;
    dims[0] = batch;
    context->resize_tensor(context, &output, abi::new_array<int>(dims));
  }
  return abi::Status::kOk;
}

abi::Status invoke(abi::Context* context, abi::Node* node) {
  const Executable& executable = *static_cast<Executable*>(node->user_data);
  for (const int index : *node->outputs) {
    const abi::Tensor& output = context->tensors[index];
    for (size_t i = 0; i < output.bytes; ++i) {
      unsigned sum = executable.options[(i + index) % executable.size];
      unsigned weight = 1;  // So that the order of the inputs shows.
      for (const int source : *node->inputs) {
        const abi::Tensor& input = context->tensors[source];
        if (input.buffer_handle != -1 || output.buffer_handle != -1) {
          context->report_error(context, "A buffer handle is not a dma-buf.");
          return abi::Status::kError;
        }
        sum += weight * static_cast<const uint8_t*>(input.data)[i % input.bytes];
        weight += 2;
      }
      static_cast<uint8_t*>(output.data)[i] = static_cast<uint8_t>(sum);
    }
  }
  // A recurrent layer's new state is written over the input that held it.
  const abi::Tensor& result = context->tensors[*node->outputs->begin()];
  for (const int index : *node->inputs) {
    const abi::Tensor& state = context->tensors[index];
    if (state.is_variable)
      std::memcpy(state.data, result.data, std::min(state.bytes, result.bytes));
  }
  return abi::Status::kOk;
}

}  // namespace

abi::Status claim_as_edge_tpu(abi::Context* context, abi::Delegate* delegate) {
  Plugin& plugin = plugin_of(delegate);
  context->set_external_context(context, abi::kEdgeTpuContext, &plugin);
  std::vector<int> compiled;
  for (const int index : execution_plan(context)) {
    const char* name = layer_at(context, index).registration.custom_name;
    if (name != nullptr && std::strcmp(name, "edgetpu-custom-op") == 0) compiled.push_back(index);
  }
  const abi::Registration kernel = {init, release, prepare, invoke, nullptr, 0, "EdgeTpu", 1};
  for (const int index : compiled) plugin.claim(context, kernel, {index});
  return abi::Status::kOk;  // Also when there was nothing to claim.
}

}  // namespace test_plugin
