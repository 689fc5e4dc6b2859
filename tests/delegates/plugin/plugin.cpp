// The library's two functions, and its calls to the host.
#include "plugin.h"

#ifndef _WIN32
#include <dlfcn.h>
#endif

#include <cstring>

namespace test_plugin {
namespace {

template <class Registration>
TfLiteStatus call_replace(TfLiteContext* context, const Registration& registration,
                          const TfLiteIntArray* nodes, TfLiteDelegate* delegate) {
  using Replace =
      TfLiteStatus (*)(TfLiteContext*, Registration, const TfLiteIntArray*, TfLiteDelegate*);
  const auto untyped = reinterpret_cast<void (*)()>(context->ReplaceNodeSubsetsWithDelegateKernels);
  return reinterpret_cast<Replace>(untyped)(context, registration, nodes, delegate);
}

TfLiteStatus copy_from_device(TfLiteContext* /*context*/, TfLiteDelegate* delegate, int handle,
                              TfLiteTensor* tensor) {
  std::memcpy(tensor->data.data, plugin_of(delegate).device_buffers.at(handle).data(),
              tensor->bytes);
  return kTfLiteOk;
}

void free_device_buffer(TfLiteContext* /*context*/, TfLiteDelegate* delegate, int* handle) {
  trace(plugin_of(delegate), "free buffer");
  *handle = kTfLiteNullBufferHandle;
}

bool is_named_as_libedgetpu() {
#ifdef _WIN32
  return false;
#else
  Dl_info library = {};
  dladdr(reinterpret_cast<void*>(&free_device_buffer), &library);
  return std::strstr(library.dli_fname, "/libedgetpu") != nullptr;
#endif
}

struct Instance {
  TfLiteDelegate delegate;
  Plugin plugin;
};

}  // namespace

bool Plugin::fails_at(const char* stage, TfLiteContext* context) const {
  if (has("fail", stage)) context->ReportError(context, "error %d in %s", 42, stage);
  return has("fail", stage);
}

TfLiteStatus Plugin::claim(TfLiteContext* context, const TfLiteRegistration_V1& kernel,
                           const std::vector<int>& nodes) {
  TfLiteIntArray* list = abi::new_ints(nodes);
  const TfLiteStatus status =
      has("registration", "64") ? call_replace(context, kernel, list, delegate)
                                : call_replace(context, abi::oldest_part(&kernel), list, delegate);
  std::free(list);
  trace_plan(*this, context);
  return status;
}

Layer layer_at(TfLiteContext* context, int index) {
  TfLiteNode* node = nullptr;
  TfLiteRegistration* registration = nullptr;
  if (context->GetNodeAndRegistration(context, index, &node, &registration) != kTfLiteOk)
    std::abort();
  return {*node, *registration};
}

std::vector<int> execution_plan(TfLiteContext* context) {
  TfLiteIntArray* plan = nullptr;
  if (context->GetExecutionPlan(context, &plan) != kTfLiteOk) std::abort();
  return abi::vector_of(plan);
}

extern "C" TfLiteDelegate* tflite_plugin_create_delegate(char** keys, char** values, size_t count,
                                                         void (*report)(const char*)) {
  Plugin settings = {};
  if (is_named_as_libedgetpu()) settings.options["device"] = "edgetpu";
  for (size_t i = 0; i < count; ++i) settings.options[keys[i]] = values[i];
  if (settings.has("device", "none")) {
    report("nothing on the bus");
    return nullptr;
  }
  auto* instance = new Instance{{}, settings};
  Plugin& plugin = instance->plugin;
  TfLiteDelegate& delegate = instance->delegate;
  plugin.delegate = &delegate;
  delegate.data_ = &plugin;
  const bool is_edge_tpu = plugin.has("device", "edgetpu");
  if (!plugin.has("device", "opaque"))
    delegate.Prepare = is_edge_tpu ? claim_as_edge_tpu : claim_builtins;
  if (is_edge_tpu || plugin.has("shapes", "dynamic"))
    delegate.flags = kTfLiteDelegateFlagsAllowDynamicTensors;
  if (plugin.has("results", "handle")) {
    delegate.CopyFromBufferHandle = copy_from_device;
    delegate.FreeBufferHandle = free_device_buffer;
  }
  return &delegate;
}

extern "C" void tflite_plugin_destroy_delegate(TfLiteDelegate* delegate) {
  trace(plugin_of(delegate), "close device");
  delete reinterpret_cast<Instance*>(delegate);
}

}  // namespace test_plugin
