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

Plugin& device_of(TfLiteContext* context) {
  return *static_cast<Plugin*>(context->GetExternalContext(context, kTfLiteEdgeTpuContext));
}

void* init(TfLiteContext* context, const char* buffer, size_t /*length*/) {
  const auto& params = *reinterpret_cast<const TfLiteDelegateParams*>(buffer);
  if (params.nodes_to_replace->size != 1) std::abort();
  trace_partition(device_of(context), "partition", params);
  const TfLiteNode original = layer_at(context, params.nodes_to_replace->data[0]).node;
  return new Executable{static_cast<const uint8_t*>(original.custom_initial_data),
                        original.custom_initial_data_size};
}

void release(TfLiteContext* context, void* user_data) {
  trace(device_of(context), "free kernel");
  delete static_cast<Executable*>(user_data);
}

// The first input's first dimension is the batch.
TfLiteStatus prepare(TfLiteContext* context, TfLiteNode* node) {
  if (context->GetExternalContext(context, kTfLiteEdgeTpuContext) == nullptr) {
    context->ReportError(context, "There is no device context.");
    return kTfLiteError;
  }
  const int batch = context->tensors[node->inputs->data[0]].dims->data[0];
  for (const int index : abi::values_of(node->outputs)) {
    TfLiteTensor& output = context->tensors[index];
    std::vector<int> dims = abi::vector_of(output.dims);
    if (dims[0] == batch) continue;
    dims[0] = batch;
    context->ResizeTensor(context, &output, abi::new_ints(dims));
  }
  return kTfLiteOk;
}

TfLiteStatus invoke(TfLiteContext* context, TfLiteNode* node) {
  const Executable& executable = *static_cast<Executable*>(node->user_data);
  for (const int index : abi::values_of(node->outputs)) {
    const TfLiteTensor& output = context->tensors[index];
    for (size_t i = 0; i < output.bytes; ++i) {
      unsigned sum = executable.options[(i + index) % executable.size];
      unsigned weight = 1;  // So that the order of the inputs shows.
      for (const int source : abi::values_of(node->inputs)) {
        const TfLiteTensor& input = context->tensors[source];
        if (input.buffer_handle != -1 || output.buffer_handle != -1) {
          context->ReportError(context, "A buffer handle is not a dma-buf.");
          return kTfLiteError;
        }
        sum += weight * static_cast<const uint8_t*>(input.data.data)[i % input.bytes];
        weight += 2;
      }
      static_cast<uint8_t*>(output.data.data)[i] = static_cast<uint8_t>(sum);
    }
  }
  // A recurrent layer's new state is written over the input that held it.
  const TfLiteTensor& result = context->tensors[node->outputs->data[0]];
  for (const int index : abi::values_of(node->inputs)) {
    const TfLiteTensor& state = context->tensors[index];
    if (state.is_variable)
      std::memcpy(state.data.data, result.data.data, std::min(state.bytes, result.bytes));
  }
  return kTfLiteOk;
}

}  // namespace

const TfLiteRegistration_V1* test_plugin_edge_tpu_operator() {
  static const TfLiteRegistration_V1 kOperator = {
      [](TfLiteContext* /*context*/, const char* options, size_t size) -> void* {
        return new Executable{reinterpret_cast<const uint8_t*>(options), static_cast<int>(size)};
      },
      [](TfLiteContext* /*context*/, void* data) { delete static_cast<Executable*>(data); },
      prepare,
      invoke,
      nullptr,
      0,
      nullptr,
      0};
  return &kOperator;
}

TfLiteStatus claim_as_edge_tpu(TfLiteContext* context, TfLiteDelegate* delegate) {
  Plugin& plugin = plugin_of(delegate);
  context->SetExternalContext(context, kTfLiteEdgeTpuContext, &plugin);
  std::vector<int> compiled;
  for (const int index : execution_plan(context)) {
    const char* name = layer_at(context, index).registration.custom_name;
    if (name != nullptr && std::strcmp(name, "edgetpu-custom-op") == 0) compiled.push_back(index);
  }
  const TfLiteRegistration_V1 kernel = {init, release, prepare, invoke, nullptr, 0, "EdgeTpu", 1};
  for (const int index : compiled) plugin.claim(context, kernel, {index});
  return kTfLiteOk;  // Also when there was nothing to claim.
}

}  // namespace test_plugin
