// The course of a general NPU plugin: preview, claim, then run each partition layer by layer.
#include <algorithm>
#include <cstring>

#include "plugin.h"

namespace test_plugin {
namespace {

struct Kernel {
  Plugin& plugin;
  std::vector<Layer> layers;
  std::map<int, int> temporaries;  // For each tensor that only the partition sees.
  int call_count;                  // A persistent temporary.
};

Tensors tensors_of(TfLiteContext* context, const TfLiteIntArray& indices,
                   const std::map<int, int>& replaced = {}) {
  Tensors tensors;
  for (const int index : abi::values_of(&indices)) {
    const int actual = replaced.count(index) != 0 ? replaced.at(index) : index;
    tensors.push_back(index < 0 ? nullptr : &context->tensors[actual]);
  }
  return tensors;
}

void* init(TfLiteContext* context, const char* buffer, size_t /*length*/) {
  const auto& params = *reinterpret_cast<const TfLiteDelegateParams*>(buffer);
  auto* kernel = new Kernel{plugin_of(params.delegate), {}, {}, 0};
  trace_partition(kernel->plugin, "partition", params);
  const std::vector<int> outputs = abi::vector_of(params.output_tensors);
  for (const int index : abi::values_of(params.nodes_to_replace)) {
    kernel->layers.push_back(layer_at(context, index));
    const int output = kernel->layers.back().node.outputs->data[0];
    if (std::count(outputs.begin(), outputs.end(), output) == 0)
      context->AddTensors(context, 1, &kernel->temporaries[output]);
  }
  context->AddTensors(context, 1, &kernel->call_count);
  return kernel;
}

void release(TfLiteContext* /*context*/, void* user_data) {
  const auto* kernel = static_cast<Kernel*>(user_data);
  trace(kernel->plugin, "free kernel");
  delete kernel;
}

TfLiteStatus prepare(TfLiteContext* context, TfLiteNode* node) {
  const Kernel& kernel = *static_cast<Kernel*>(node->user_data);
  if (kernel.plugin.fails_at("prepare", context)) return kTfLiteError;
  std::vector<int> temporaries = {kernel.call_count};
  TfLiteTensor& counter = context->tensors[kernel.call_count];
  counter.type = kTfLiteInt32;
  counter.allocation_type = kTfLiteArenaRwPersistent;
  context->ResizeTensor(context, &counter, abi::new_ints(std::vector<int>{1}));
  for (const auto& [inner, index] : kernel.temporaries) {
    const TfLiteTensor& original = context->tensors[inner];
    TfLiteTensor& temporary = context->tensors[index];
    temporary.type = original.type;
    temporary.params.scale = original.params.scale;
    temporary.params.zero_point = original.params.zero_point;
    temporary.allocation_type = kTfLiteArenaRw;
    context->ResizeTensor(context, &temporary, abi::new_ints(abi::values_of(original.dims)));
    temporaries.push_back(index);
  }
  std::free(node->temporaries);
  node->temporaries = abi::new_ints(temporaries);

  for (TfLiteTensor* output : tensors_of(context, *node->outputs)) {
    const bool is_dynamic =
        kernel.plugin.has("results", "dynamic") || kernel.plugin.has("results", "longer");
    if (!is_dynamic || output->allocation_type == kTfLiteDynamic) continue;
    output->allocation_type = kTfLiteDynamic;
    output->data.data = nullptr;
  }
  return kTfLiteOk;
}

void move_to_device(Plugin& plugin, TfLiteTensor& tensor) {
  if (tensor.buffer_handle == kTfLiteNullBufferHandle)
    tensor.buffer_handle = static_cast<int>(plugin.device_buffers.size());
  const auto* bytes = static_cast<const char*>(tensor.data.data);
  plugin.device_buffers[tensor.buffer_handle].assign(bytes, bytes + tensor.bytes);
  std::memset(tensor.data.data, 0, tensor.bytes);
  tensor.data_is_stale = true;
}

TfLiteStatus invoke(TfLiteContext* context, TfLiteNode* node) {
  const Kernel& kernel = *static_cast<Kernel*>(node->user_data);
  Plugin& plugin = kernel.plugin;
  if (plugin.fails_at("invoke", context)) return kTfLiteError;
  // LiteRT does not clear it, so only the differences mean anything.
  auto& calls = *static_cast<unsigned*>(context->tensors[kernel.call_count].data.data);
  trace(plugin, "call " + std::to_string(++calls));

  const Tensors outputs = tensors_of(context, *node->outputs);
  for (TfLiteTensor* output : outputs) {
    if (output->allocation_type == kTfLiteDynamic)
      context->ResizeTensor(context, output, abi::new_ints(abi::values_of(output->dims)));
  }
  for (const Layer& layer : kernel.layers) {
    compute(layer, tensors_of(context, *layer.node.inputs, kernel.temporaries),
            *tensors_of(context, *layer.node.outputs, kernel.temporaries)[0]);
  }
  for (TfLiteTensor* output : outputs) {
    if (plugin.has("results", "handle")) move_to_device(plugin, *output);
    if (plugin.has("results", "longer"))
      context->ResizeTensor(context, output, abi::new_ints(std::vector<int>{100000}));
  }
  return kTfLiteOk;
}

bool is_wanted(const Plugin& plugin, TfLiteContext* context, int index) {
  const auto listed = plugin.options.find("nodes");
  if (listed != plugin.options.end() &&
      ("," + listed->second + ",").find("," + std::to_string(index) + ",") == std::string::npos)
    return false;
  const Layer layer = layer_at(context, index);
  return layer.node.outputs->size == 1 &&
         can_compute(layer, tensors_of(context, *layer.node.inputs),
                     *tensors_of(context, *layer.node.outputs)[0]);
}

void trace_preview(const Plugin& plugin, TfLiteContext* context, const std::vector<int>& nodes) {
  TfLiteIntArray* list = abi::new_ints(nodes);
  TfLiteDelegateParams* partitions = nullptr;
  int count = 0;
  if (context->PreviewDelegatePartitioning(context, list, &partitions, &count) != kTfLiteOk)
    std::abort();
  for (int i = 0; i < count; ++i) trace_partition(plugin, "preview", partitions[i]);
  std::free(list);
}

}  // namespace

TfLiteStatus claim_builtins(TfLiteContext* context, TfLiteDelegate* delegate) {
  Plugin& plugin = plugin_of(delegate);
  if (plugin.fails_at("claim", context)) return kTfLiteError;
  trace_graph(plugin, context);
  std::vector<int> nodes;
  for (const int index : execution_plan(context)) {
    if (is_wanted(plugin, context, index)) nodes.push_back(index);
  }
  trace_preview(plugin, context, nodes);

  const TfLiteRegistration_V1 kernel = {init,    release, prepare,      invoke,
                                        nullptr, 0,       "TestPlugin", 1};
  if (!plugin.has("calls", "each")) return plugin.claim(context, kernel, nodes);
  for (const int index : nodes) {
    if (plugin.claim(context, kernel, {index}) != kTfLiteOk) return kTfLiteError;
  }
  return kTfLiteOk;
}

}  // namespace test_plugin
