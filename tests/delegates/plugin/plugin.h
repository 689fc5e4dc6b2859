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
#pragma once

#include <map>
#include <string>
#include <vector>

#include "session/plugin/allocation.h"

namespace test_plugin {

namespace abi = midge::host::abi;

struct Plugin {
  abi::Delegate* delegate = nullptr;
  std::map<std::string, std::string> options;
  std::map<int, std::vector<char>> device_buffers;

  bool has(const char* key, const char* value) const {
    const auto option = options.find(key);
    return option != options.end() && option->second == value;
  }
  // Reports a failure if one was asked for at this stage.
  bool fails_at(const char* stage, abi::Context* context) const;
  abi::Status claim(abi::Context* context, const abi::Registration& kernel,
                    const std::vector<int>& nodes);
};

inline Plugin& plugin_of(const abi::Delegate* delegate) {
  return *static_cast<Plugin*>(delegate->data);
}

struct Layer {
  abi::Node node;
  abi::Registration registration;
};
Layer layer_at(abi::Context* context, int index);
std::vector<int> execution_plan(abi::Context* context);

// operators.cpp. A layer's operands are given as tensors, with null for an absent one.
using Tensors = std::vector<abi::Tensor*>;
bool can_compute(const Layer& layer, const Tensors& inputs, const abi::Tensor& output);
void compute(const Layer& layer, const Tensors& inputs, abi::Tensor& output);

// Each is a delegate's Prepare.
abi::Status claim_builtins(abi::Context* context, abi::Delegate* delegate);
abi::Status claim_as_edge_tpu(abi::Context* context, abi::Delegate* delegate);

// trace.cpp
void trace(const Plugin& plugin, const std::string& line);
void trace_graph(const Plugin& plugin, abi::Context* context);
void trace_plan(const Plugin& plugin, abi::Context* context);
void trace_partition(const Plugin& plugin, const char* kind, const abi::DelegateParams& params);

}  // namespace test_plugin
