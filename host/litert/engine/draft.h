#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "litert/engine/graph.h"
#include "session/plugin/plugin_settings.h"

namespace midge::litert {

class FlatWriter;

// A graph that a program puts together call by call, as label_image does to resize its picture.
// It is written out as a model, so that it is checked and run like any other.
class Draft {
 public:
  struct Node {
    host::abi::OwnedInts inputs;
    host::abi::OwnedInts outputs;
    std::string custom_name;  // A copy, since the resolver that held it may soon be gone.
    std::string custom_options;
    std::unique_ptr<void, host::abi::Free> builtin_data;
    TfLiteRegistration registration;
  };

  explicit Draft(Graph& graph) : graph_(graph) {}

  // Returns its index. Throws Error if it names a tensor that does not exist.
  int add(Node node);

  // Also puts the program's own kernels in `settings`.
  host::Session::SharedModel write(host::PluginSettings& settings);

  // LiteRT lets an input say a size, which midge needs to know at load. This makes such an input a
  // constant of the model, with the values that it has at each write(). It returns false if the
  // tensor is no input, or is such a one already.
  bool take_as_size(int tensor);
  bool has_size_inputs() const { return !sizes_.empty(); }
  bool has_new_sizes() const;  // Since the last write().

 private:
  std::string values_of(int tensor) const;
  void write_graph(FlatWriter& out, size_t link) const;

  Graph& graph_;
  std::deque<Node> nodes_;
  host::abi::OwnedInts no_tensors_{host::abi::new_ints(std::vector<int>())};
  std::map<int, std::string> sizes_;
};

}  // namespace midge::litert
