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

Tensors tensors_of(abi::Context* context, const abi::IntArray& indices,
                   const std::map<int, int>& replaced = {}) {
  Tensors tensors;
  for (const int index : indices) {
    const int actual = replaced.count(index) != 0 ? replaced.at(index) : index;
    tensors.push_back(index < 0 ? nullptr : &context->tensors[actual]);
  }
  return tensors;
}

std::vector<int> dims_of(const abi::Tensor& tensor) {
  return {tensor.dims->begin(), tensor.dims->end()};
}

void* init(abi::Context* context, const char* buffer, size_t /*length*/) {
  const auto& params = *reinterpret_cast<const abi::DelegateParams*>(buffer);
  auto* kernel = new Kernel{plugin_of(params.delegate), {}, {}, 0};
  trace_partition(kernel->plugin, "partition", params);
  for (const int index : *params.nodes) {
    kernel->layers.push_back(layer_at(context, index));
    const int output = *kernel->layers.back().node.outputs->begin();
    if (std::count(params.outputs->begin(), params.outputs->end(), output) == 0)
      context->add_tensors(context, 1, &kernel->temporaries[output]);
  }
  context->add_tensors(context, 1, &kernel->call_count);
  return kernel;
}

void release(abi::Context* /*context*/, void* user_data) {
  const auto* kernel = static_cast<Kernel*>(user_data);
  trace(kernel->plugin, "free kernel");
  delete kernel;
}

abi::Status prepare(abi::Context* context, abi::Node* node) {
  const Kernel& kernel = *static_cast<Kernel*>(node->user_data);
  if (kernel.plugin.fails_at("prepare", context)) return abi::Status::kError;
  std::vector<int> temporaries = {kernel.call_count};
  abi::Tensor& counter = context->tensors[kernel.call_count];
  counter.type = abi::Type::kInt32;
  counter.allocation = abi::Allocation::kPersistent;
  context->resize_tensor(context, &counter, abi::new_array<int>(std::vector<int>{1}));
  for (const auto& [inner, index] : kernel.temporaries) {
    const abi::Tensor& original = context->tensors[inner];
    abi::Tensor& temporary = context->tensors[index];
    temporary.type = original.type;
    temporary.scale = original.scale;
    temporary.zero_point = original.zero_point;
    temporary.allocation = abi::Allocation::kPlanned;
    context->resize_tensor(context, &temporary, abi::new_array<int>(dims_of(original)));
    temporaries.push_back(index);
  }
  std::free(node->temporaries);
  node->temporaries = abi::new_array<int>(temporaries);

  for (abi::Tensor* output : tensors_of(context, *node->outputs)) {
    const bool is_dynamic =
        kernel.plugin.has("results", "dynamic") || kernel.plugin.has("results", "longer");
    if (!is_dynamic || output->allocation == abi::Allocation::kDynamic) continue;
    output->allocation = abi::Allocation::kDynamic;
    output->data = nullptr;
  }
  return abi::Status::kOk;
}

void move_to_device(Plugin& plugin, abi::Tensor& tensor) {
  if (tensor.buffer_handle == abi::kNoBufferHandle)
    tensor.buffer_handle = static_cast<int>(plugin.device_buffers.size());
  const auto* bytes = static_cast<const char*>(tensor.data);
  plugin.device_buffers[tensor.buffer_handle].assign(bytes, bytes + tensor.bytes);
  std::memset(tensor.data, 0, tensor.bytes);
  tensor.data_is_stale = true;
}

abi::Status invoke(abi::Context* context, abi::Node* node) {
  const Kernel& kernel = *static_cast<Kernel*>(node->user_data);
  Plugin& plugin = kernel.plugin;
  if (plugin.fails_at("invoke", context)) return abi::Status::kError;
  // LiteRT does not clear it, so only the differences mean anything.
  auto& calls = *static_cast<unsigned*>(context->tensors[kernel.call_count].data);
  trace(plugin, "call " + std::to_string(++calls));

  const Tensors outputs = tensors_of(context, *node->outputs);
  for (abi::Tensor* output : outputs) {
    if (output->allocation == abi::Allocation::kDynamic)
      context->resize_tensor(context, output, abi::new_array<int>(dims_of(*output)));
  }
  for (const Layer& layer : kernel.layers) {
    compute(layer, tensors_of(context, *layer.node.inputs, kernel.temporaries),
            *tensors_of(context, *layer.node.outputs, kernel.temporaries)[0]);
  }
  for (abi::Tensor* output : outputs) {
    if (plugin.has("results", "handle")) move_to_device(plugin, *output);
    if (plugin.has("results", "longer"))
      context->resize_tensor(context, output, abi::new_array<int>(std::vector<int>{100000}));
  }
  return abi::Status::kOk;
}

bool is_wanted(const Plugin& plugin, abi::Context* context, int index) {
  const auto listed = plugin.options.find("nodes");
  if (listed != plugin.options.end() &&
      ("," + listed->second + ",").find("," + std::to_string(index) + ",") == std::string::npos)
    return false;
  const Layer layer = layer_at(context, index);
  return layer.node.outputs->size == 1 &&
         can_compute(layer, tensors_of(context, *layer.node.inputs),
                     *tensors_of(context, *layer.node.outputs)[0]);
}

void trace_preview(const Plugin& plugin, abi::Context* context, const std::vector<int>& nodes) {
  abi::IntArray* list = abi::new_array<int>(nodes);
  abi::DelegateParams* partitions = nullptr;
  int count = 0;
  if (context->preview_partitions(context, list, &partitions, &count) != abi::Status::kOk)
    std::abort();
  for (int i = 0; i < count; ++i) trace_partition(plugin, "preview", partitions[i]);
  std::free(list);
}

}  // namespace

abi::Status claim_builtins(abi::Context* context, abi::Delegate* delegate) {
  Plugin& plugin = plugin_of(delegate);
  if (plugin.fails_at("claim", context)) return abi::Status::kError;
  trace_graph(plugin, context);
  std::vector<int> nodes;
  for (const int index : execution_plan(context)) {
    if (is_wanted(plugin, context, index)) nodes.push_back(index);
  }
  trace_preview(plugin, context, nodes);

  const abi::Registration kernel = {init, release, prepare, invoke, nullptr, 0, "TestPlugin", 1};
  if (!plugin.has("calls", "each")) return plugin.claim(context, kernel, nodes);
  for (const int index : nodes) {
    if (plugin.claim(context, kernel, {index}) != abi::Status::kOk) return abi::Status::kError;
  }
  return abi::Status::kOk;
}

}  // namespace test_plugin
