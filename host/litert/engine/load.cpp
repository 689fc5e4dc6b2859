#include "litert/engine/load.h"

#include <algorithm>
#include <cstring>

#include "load/model_edit.h"
#include "midge/loader/node.h"
#include "midge/state_list.h"
#include "session/plugin/plugin_backend.h"

namespace midge::litert {
namespace {

host::Session::SharedModel model_without(const Recipe& recipe, const std::set<int>& subgraphs) {
  if (subgraphs.empty()) return recipe.model;
  return std::make_shared<std::vector<uint8_t>>(
      host::with_empty_subgraphs(*recipe.model, {subgraphs.begin(), subgraphs.end()}));
}

host::SessionOptions options_for(const Recipe& recipe, const EntryShapes& shapes,
                                 const std::set<int>& left_out) {
  host::SessionOptions options = recipe.options;
  for (const auto& [subgraph, inputs] : shapes) {
    if (left_out.count(subgraph) != 0) continue;
    (subgraph == 0 ? options.input_shapes : options.signature_shapes[recipe.entries.at(subgraph)]) =
        inputs;
  }
  return options;
}

std::vector<StateHeader*> pieces_of(const Interpreter& interpreter) {
  const StateList list(interpreter);
  std::vector<StateHeader*> pieces;
  for (StateHeader* piece = list.first(); piece != nullptr; piece = list.next(*piece))
    pieces.push_back(piece);
  return pieces;
}

}  // namespace

LoadError::LoadError(const std::string& message, host::SessionState& session)
    : StatusError(kTfLiteError, message),
      has_last_delegate_refused(!session.plugins.empty() && session.plugins.back()->has_refused()) {
  const midge::Error& error = session.loaded().error;
  if (error.problem == Problem::kMissingOperators) status = kTfLiteUnresolvedOps;
  if (error.problem == Problem::kNotConstant && error.subgraph == 0) needs_value_of = error.tensor;
}

std::unique_ptr<Load> Load::with(int wanted, const Recipe& recipe, const EntryShapes& shapes,
                                 std::set<int> left_out) {
  left_out.erase(wanted);
  try {
    return std::make_unique<Load>(recipe, shapes, left_out);
  } catch (const LoadError& error) {
    if (recipe.entries.size() == 1 || error.has_last_delegate_refused) throw;
  }

  const auto load_alone = [&](int entry) {
    std::set<int> others;
    for (const auto& [other, name] : recipe.entries) others.insert(other);
    others.erase(entry);
    return std::make_unique<Load>(recipe, shapes, others);
  };
  load_alone(wanted);
  left_out.clear();
  for (const auto& [entry, name] : recipe.entries) {
    try {
      if (entry != wanted) load_alone(entry);
    } catch (const LoadError&) {
      left_out.insert(entry);
    }
  }
  return std::make_unique<Load>(recipe, shapes, left_out);
}

Load::Load(const Recipe& recipe, const EntryShapes& shapes, std::set<int> without)
    : device(recipe.device),
      session(model_without(recipe, without), options_for(recipe, shapes, without),
              recipe.settings),
      left_out(std::move(without)) {
  try {
    session.load(this);
  } catch (const Error& error) {
    std::string message = error.what();
    if (session.loaded().error.problem == Problem::kMissingOperators) {
      message +=
          "\nA program for LiteRT can add a kernel to its resolver with AddCustom(), or apply a "
          "delegate that runs the operator.";
    }
    throw LoadError(message, session);
  }
  if (session.interpreter.reset() != Status::kOk) throw Error(explanation());
}

void Load::on_layer(Position position, const Node& node) {
  for (int i = 0; i < node.output_count(); ++i) {
    const Shape dims = node.output(i).shape();
    shapes_[{position.subgraph, node.output(i).index()}].assign(dims.begin(), dims.end());
  }
}

const std::vector<int>* Load::shape(int subgraph, int index) const {
  const auto found = shapes_.find({subgraph, index});
  return found != shapes_.end() ? &found->second : nullptr;
}

StateHeader* Load::find_variable(int subgraph, int index) {
  const Model model(session.loaded().file);
  for (int earlier = 0; earlier < subgraph; ++earlier)
    index += model.subgraph(earlier).tensor_count();
  for (StateHeader* piece : pieces_of(session.interpreter)) {
    if (piece->owner == Ref(Region::kBuffer, index)) return piece;
  }
  return nullptr;
}

void* Load::variable(int subgraph, int index) {
  StateHeader* piece = find_variable(subgraph, index);
  return piece != nullptr ? StateList::data(*piece) : nullptr;
}

void Load::reset_variable(int subgraph, int index) {
  if (StateHeader* piece = find_variable(subgraph, index)) StateList::reset(*piece);
}

void Load::inherit_state(Load& earlier) {
  const std::vector<StateHeader*> from = pieces_of(earlier.session.interpreter);
  std::vector<StateHeader*> to = pieces_of(session.interpreter);
  // A delegate changes the order of the layers, and so of their pieces.
  std::vector<std::pair<StateHeader*, StateHeader*>> pairs;
  for (StateHeader* source : from) {
    const auto match = std::find_if(to.begin(), to.end(), [&](const StateHeader* target) {
      return target->owner == source->owner && target->bytes == source->bytes;
    });
    if (match == to.end()) return;
    pairs.emplace_back(source, *match);
    to.erase(match);
  }
  for (const auto& [source, target] : pairs)
    std::memcpy(StateList::data(*target), StateList::data(*source), source->bytes);
}

std::string Load::explanation() const {
  return host::collect_text(
      [this](auto write, void* text) { session.interpreter.explain(write, text); });
}

}  // namespace midge::litert
