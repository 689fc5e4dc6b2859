// TFLM numbers the variables as it meets them. That order is found from the model on each call, so
// it needs no table in the arena.
#include <string.h>

#include "message.h"
#include "model_file.h"
#include "tensor_slot.h"
#include "tensorflow/lite/micro/micro_resource_variable.h"

namespace tflite {
namespace {

using midge::compare_text;
using midge::StateHeader;
using midge::StateList;
using midge::TextWriter;
using midge::tflm::file_of;
using midge::tflm::report;

// What a VAR_HANDLE names. Both strings lie in the model.
struct Handle {
  const char* container;
  const char* name;

  bool matches(Handle other) const {
    return (container == nullptr || compare_text(container, other.container) == 0) &&
           compare_text(name, other.name) == 0;
  }
};

// The position, among all VAR_HANDLEs, of the first that `wanted` accepts, or -1.
template <class Wanted>
int find_handle(const midge::Model& model, Wanted wanted) {
  int position = 0;
  for (int32_t s = 0; s < model.subgraph_count(); ++s) {
    const midge::Subgraph graph = model.subgraph(s);
    for (int32_t i = 0; i < graph.operator_count(); ++i) {
      if (model.operator_id(graph.op(i)).code != BuiltinOperator_VAR_HANDLE) continue;
      const midge::Table options = graph.op(i).options();
      if (wanted(Handle{options.string(0), options.string(1)}, position)) return position;
      ++position;
    }
  }
  return -1;
}

// The id of the first variable that `wanted` accepts, or -1.
template <class Wanted>
int find_variable(const midge::Model& model, Wanted wanted) {
  int id = -1;
  const int found = find_handle(model, [&](Handle handle, int position) {
    const auto is_same = [&](Handle other, int /*position*/) { return handle.matches(other); };
    return find_handle(model, is_same) == position && wanted(handle, ++id);
  });
  return found >= 0 ? id : -1;
}

// Null if no operator reads or assigns the variable.
StateHeader* state_of(const midge::Model& model, const StateList& states, Handle variable) {
  StateHeader* piece = nullptr;
  find_handle(model, [&](Handle handle, int /*position*/) {
    if (!variable.matches(handle)) return false;
    piece = states.first();
    while (piece != nullptr && states.variable_name(*piece) != handle.name)
      piece = states.next(*piece);
    return piece != nullptr;
  });
  return piece;
}

}  // namespace

int MicroResourceVariables::CreateIdIfNoneFound(const char* container, const char* shared_name) {
  const Handle wanted = {container, shared_name != nullptr ? shared_name : ""};
  const midge::File file = file_of(model_);
  const int id = find_variable(midge::Model(file),
                               [&](Handle handle, int /*id*/) { return wanted.matches(handle); });
  if (id >= 0) return id;
  report(nullptr, [&](TextWriter& out) {
    out << "There is no resource variable \"" << midge::Untrusted{wanted.name}
        << "\". Call AllocateTensors() first, and use a name from the model's VAR_HANDLEs.\n";
  });
  return -1;
}

uint8_t* MicroResourceVariables::find(int id, size_t bytes) const {
  const midge::File file = file_of(model_);
  const midge::Model model(file);
  StateHeader* piece = nullptr;
  find_variable(model, [&](Handle handle, int its_id) {
    if (its_id == id) piece = state_of(model, states_, handle);
    return its_id == id;
  });
  if (piece != nullptr && piece->bytes == bytes) return StateList::data(*piece);
  report(nullptr, [&](TextWriter& out) {
    out << "Resource variable " << int32_t{id};
    if (piece == nullptr) {
      out << " does not exist. Call AllocateTensors() first, and take the id from "
             "CreateIdIfNoneFound().\n";
    } else {
      out << " has " << static_cast<int32_t>(piece->bytes) << " bytes, not "
          << static_cast<int32_t>(bytes) << ". Copy all of it.\n";
    }
  });
  return nullptr;
}

TfLiteStatus MicroResourceVariables::Read(int id, const TfLiteEvalTensor* tensor) {
  const size_t bytes = midge::tflm::bytes_of(*tensor);
  const uint8_t* variable = find(id, bytes);
  if (variable == nullptr) return kTfLiteError;
  memcpy(tensor->data.data, variable, bytes);
  return kTfLiteOk;
}

TfLiteStatus MicroResourceVariables::Assign(int id, size_t count_bytes, const void* input_buffer) {
  uint8_t* variable = find(id, count_bytes);
  if (variable == nullptr) return kTfLiteError;
  memcpy(variable, input_buffer, count_bytes);
  return kTfLiteOk;
}

TfLiteStatus MicroResourceVariables::ResetAll() {
  for (StateHeader* piece = states_.first(); piece != nullptr; piece = states_.next(*piece))
    StateList::reset(*piece);
  ++resets_;
  return kTfLiteOk;
}

}  // namespace tflite
