// A Session's insides, for midge's own tools.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "load/arena.h"
#include "load/state_use.h"
#include "load/survey.h"
#include "midge/session.h"

namespace midge::host {

class PluginBackend;
class Threads;

// Each member may refer to those before it.
struct SessionState {
  SessionState(Session::SharedModel bytes, SessionOptions choices);
  ~SessionState();

  static SessionState& of(Session& session) { return *session.state_; }
  LoadedModel& loaded() { return interpreter.loaded_; }

  void load();  // Throws Error if the model cannot be loaded.
  PlacementReport report() const;
  StateUse use_of_state() const;

  Session::SharedModel model;
  SessionOptions options;
  std::vector<InputShape> shapes;
  std::optional<Survey> survey;  // Made only for a placement.
  std::vector<std::unique_ptr<PluginBackend>> plugins;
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
  void place();
};

// Each piece of memory that lasts between invocations.
std::vector<Span<uint8_t>> state_of(Session& session);

// As Interpreter::select(), for a main graph too. Throws Error unless it is loaded.
void select_subgraph(Session& session, int subgraph);

}  // namespace midge::host
