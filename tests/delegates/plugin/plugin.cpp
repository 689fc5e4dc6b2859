// The library's two functions, and its calls to the host.
#include "plugin.h"

#include <cstring>

namespace test_plugin {
namespace {

template <class Registration>
abi::Status call_replace(abi::Context* context, const Registration& registration,
                         const abi::IntArray* nodes, abi::Delegate* delegate) {
  using Replace =
      abi::Status (*)(abi::Context*, Registration, const abi::IntArray*, abi::Delegate*);
  return reinterpret_cast<Replace>(context->replace_nodes)(context, registration, nodes, delegate);
}

abi::Status copy_from_device(abi::Context* /*context*/, abi::Delegate* delegate, int handle,
                             abi::Tensor* tensor) {
  std::memcpy(tensor->data, plugin_of(delegate).device_buffers.at(handle).data(), tensor->bytes);
  return abi::Status::kOk;
}

void free_device_buffer(abi::Context* /*context*/, abi::Delegate* delegate, int* handle) {
  trace(plugin_of(delegate), "free buffer");
  *handle = abi::kNoBufferHandle;
}

// With the member that LiteRT reads after those which every version has.
struct Instance {
  abi::Delegate delegate;
  void* opaque_builder;
  Plugin plugin;
};

}  // namespace

bool Plugin::fails_at(const char* stage, abi::Context* context) const {
  if (has("fail", stage)) context->report_error(context, "error %d in %s", 42, stage);
  return has("fail", stage);
}

abi::Status Plugin::claim(abi::Context* context, const abi::Registration& kernel,
                          const std::vector<int>& nodes) {
  abi::IntArray* list = abi::new_array<int>(nodes);
  const abi::Status status =
      has("registration", "64")
          ? call_replace(context, kernel, list, delegate)
          : call_replace(context, abi::FullRegistration{kernel, nullptr, nullptr, 0}, list,
                         delegate);
  std::free(list);
  trace_plan(*this, context);
  return status;
}

Layer layer_at(abi::Context* context, int index) {
  abi::Node* node = nullptr;
  abi::FullRegistration* registration = nullptr;
  if (context->get_node(context, index, &node, &registration) != abi::Status::kOk) std::abort();
  return {*node, registration->common};
}

std::vector<int> execution_plan(abi::Context* context) {
  abi::IntArray* plan = nullptr;
  if (context->get_execution_plan(context, &plan) != abi::Status::kOk) std::abort();
  return {plan->begin(), plan->end()};
}

extern "C" abi::Delegate* tflite_plugin_create_delegate(char** keys, char** values, size_t count,
                                                        void (*report)(const char*)) {
  Plugin settings;
  for (size_t i = 0; i < count; ++i) settings.options[keys[i]] = values[i];
  if (settings.has("device", "none")) {
    report("nothing on the bus");
    return nullptr;
  }
  auto* instance = new Instance{{}, nullptr, settings};
  Plugin& plugin = instance->plugin;
  abi::Delegate& delegate = instance->delegate;
  plugin.delegate = &delegate;
  delegate.data = &plugin;
  const bool is_edge_tpu = plugin.has("device", "edgetpu");
  if (!plugin.has("device", "opaque"))
    delegate.prepare = is_edge_tpu ? claim_as_edge_tpu : claim_builtins;
  constexpr int64_t kAllowsDynamicTensors = 1;
  if (is_edge_tpu || plugin.has("shapes", "dynamic")) delegate.flags = kAllowsDynamicTensors;
  if (plugin.has("results", "handle")) {
    delegate.copy_from_buffer_handle = copy_from_device;
    delegate.free_buffer_handle = free_device_buffer;
  }
  return &delegate;
}

extern "C" void tflite_plugin_destroy_delegate(abi::Delegate* delegate) {
  trace(plugin_of(delegate), "close device");
  delete reinterpret_cast<Instance*>(delegate);
}

}  // namespace test_plugin
