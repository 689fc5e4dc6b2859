// A Session's insides, for midge's own tools.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "load/arena.h"
#include "load/state_use.h"
#include "load/survey.h"
#include "midge/loader/load.h"
#include "midge/session.h"

struct TfLiteTensor;

namespace midge::host {

class PluginBackend;
struct PluginSettings;
class Threads;
class UserKernels;

// Each member may refer to those before it.
struct SessionState {
  SessionState(Session::SharedModel bytes, SessionOptions choices,
               std::shared_ptr<const PluginSettings> settings = nullptr);
  ~SessionState();

  static SessionState& of(Session& session) { return *session.state_; }
  LoadedModel& loaded() { return interpreter.loaded_; }

  // Throws Error if the model cannot be loaded.
  void load(LoadListener* listener = nullptr);
  // As Interpreter::select(), for a main graph too. Returns whether that subgraph is loaded.
  bool select(int subgraph);
  // Null unless a plugin or a kernel holds this output: see PluginSettings.
  const TfLiteTensor* dynamic_output(int subgraph, int index) const;
  PlacementReport report() const;
  StateUse use_of_state() const;

  Session::SharedModel model;
  SessionOptions options;
  std::shared_ptr<const PluginSettings> plugin_settings;
  std::vector<InputShape> shapes;
  std::optional<Survey> survey;  // Made only for a placement.
  std::vector<std::unique_ptr<PluginBackend>> plugins;
  std::unique_ptr<UserKernels> user_kernels;
  std::vector<Accelerator*> accelerators;
  std::vector<uint8_t> workspace;
  Placement placement;
  std::unique_ptr<Threads> threads;  // Null for one.
  Arena arena;
  Interpreter interpreter;

 private:
  Bytes model_bytes() const { return {model->data(), model->size()}; }
  Span<const Operator> operators() const {
    return {options.operators.data(), options.operators.size()};
  }
  Options load_options() const;
  Survey make_survey() const;
  void place();
};

// Throws Error if the file cannot be read.
std::vector<uint8_t> read_model_file(const std::string& path);

// Each piece of memory that lasts between invocations.
std::vector<Span<uint8_t>> state_of(Session& session);

// As SessionState::select(), but throws Error unless the subgraph is loaded.
void select_subgraph(Session& session, int subgraph);

}  // namespace midge::host
