#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "litert/engine/report.h"
#include "session/state.h"

namespace midge::litert {

// What a load is made from, apart from its shapes.
struct Recipe {
  host::Session::SharedModel model;
  host::SessionOptions options;
  std::shared_ptr<host::PluginSettings> settings;
  std::shared_ptr<void> device;  // Keeps the Edge TPU's context alive, if that can be done.
  // The subgraphs that the program can run, with a signature's name for any but the main one.
  std::map<int, std::string> entries = {{0, ""}};
};

using EntryShapes = std::map<int, host::SessionOptions::Shapes>;  // By subgraph.

// The model cannot be loaded.
class LoadError : public StatusError {
 public:
  LoadError(const std::string& message, host::SessionState& session);

  int needs_value_of = -1;  // A tensor of the main graph whose values must be constant.
  bool has_last_delegate_refused;
};

// The model, loaded for one set of shapes and settings.
struct Load final : private LoadListener {
  // Loads `wanted` and each other entry that can run. It tries first without those in `left_out`.
  static std::unique_ptr<Load> with(int wanted, const Recipe& recipe, const EntryShapes& shapes,
                                    std::set<int> left_out);

  Load(const Recipe& recipe, const EntryShapes& shapes, std::set<int> without);

  // Null unless one of midge's layers gives the tensor.
  const std::vector<int>* shape(int subgraph, int index) const;
  // A variable tensor's values. Null if no layer uses it.
  void* variable(int subgraph, int index);
  void reset_variable(int subgraph, int index);
  // Copies all of its state or none, since one piece may say that another has its first value.
  void inherit_state(Load& earlier);
  // Why the last invocation failed.
  std::string explanation() const;

  std::shared_ptr<void> device;  // First, so that it outlasts the kernels.
  host::SessionState session;
  std::set<int> left_out;

 private:
  void on_step(Ref /*step*/, const Memory* /*operands*/) override {}
  void on_tunable(Ref /*step*/, Tune /*tune*/) override {}
  void on_plan(const BufferList& /*buffers*/) override {}
  void on_layer(Position position, const Node& node) override;

  StateHeader* find_variable(int subgraph, int index);

  std::map<std::pair<int, int>, std::vector<int>> shapes_;
};

}  // namespace midge::litert
