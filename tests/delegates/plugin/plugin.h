// A delegate plugin that computes on the CPU. It is built on midge's idea of the structs, so LiteRT
// can only run it if that idea is right. Its options:
//
//   trace=FILE       append what the host shows it
//   nodes=1,4        claim no others
//   calls=each       claim each node in a call of its own
//   shapes=dynamic   tell the host that it need not work out shapes first
//   results=dynamic  allocate outputs while running; `handle` keeps them in device buffers, and
//                    `longer` changes their shape
//   device=edgetpu   behave as libedgetpu does; `none` finds no device, and `opaque` has no Prepare
//   registration=64  pass the short registration of old builds, which LiteRT no longer takes
//   fail=STAGE       report an error in `claim`, `prepare` or `invoke`
//
// A copy of it under libedgetpu's name needs no option to behave as that does.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "session/plugin/abi.h"

namespace test_plugin {

namespace abi = midge::host::abi;

// It is its own external context.
struct Plugin : TfLiteExternalContext {
  TfLiteDelegate* delegate = nullptr;
  std::map<std::string, std::string> options;
  std::map<int, std::vector<char>> device_buffers;

  bool has(const char* key, const char* value) const {
    const auto option = options.find(key);
    return option != options.end() && option->second == value;
  }
  // Reports a failure if one was asked for at this stage.
  bool fails_at(const char* stage, TfLiteContext* context) const;
  TfLiteStatus claim(TfLiteContext* context, const TfLiteRegistration_V1& kernel,
                     const std::vector<int>& nodes);
};

inline Plugin& plugin_of(const TfLiteDelegate* delegate) {
  return *static_cast<Plugin*>(delegate->data_);
}

struct Layer {
  TfLiteNode node;
  TfLiteRegistration registration;
};
Layer layer_at(TfLiteContext* context, int index);
std::vector<int> execution_plan(TfLiteContext* context);

// operators.cpp. A layer's operands are given as tensors, with null for an absent one.
using Tensors = std::vector<TfLiteTensor*>;
bool can_compute(const Layer& layer, const Tensors& inputs, const TfLiteTensor& output);
void compute(const Layer& layer, const Tensors& inputs, TfLiteTensor& output);

// Each is a delegate's Prepare.
TfLiteStatus claim_builtins(TfLiteContext* context, TfLiteDelegate* delegate);
TfLiteStatus claim_as_edge_tpu(TfLiteContext* context, TfLiteDelegate* delegate);

// The custom operator that a program registers to use a device context in place of a delegate. As
// in an old libedgetpu, it has only the oldest members.
extern "C" const TfLiteRegistration_V1* test_plugin_edge_tpu_operator();

// trace.cpp
void trace(const Plugin& plugin, const std::string& line);
void trace_graph(const Plugin& plugin, TfLiteContext* context);
void trace_plan(const Plugin& plugin, TfLiteContext* context);
void trace_partition(const Plugin& plugin, const char* kind, const TfLiteDelegateParams& params);

}  // namespace test_plugin
