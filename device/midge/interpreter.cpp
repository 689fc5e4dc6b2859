#include "midge/interpreter.h"

#include "midge/kernels/control/control_flow.h"
#include "midge/kernels/core/cpu.h"
#include "midge/kernels/random/philox.h"
#include "midge/loader/load.h"
#include "midge/loader/step.h"
#include "midge/model/model.h"
#include "midge/state_list.h"

namespace midge {
namespace {

constexpr Layer kNoLayer = {0, Step::kNoLayer};

Layer layer_of(const Step& step) {
  return {static_cast<int>(step.subgraph), static_cast<int>(step.layer)};
}

// Tells a hook when the steps pass from one layer to another.
MIDGE_NOINLINE void change_layer(LayerHook& hook, Layer& current, Layer next) {
  if (current.index == next.index && current.subgraph == next.subgraph) return;
  if (current.index != Step::kNoLayer) hook.after(current);
  if (next.index != Step::kNoLayer) hook.before(next);
  current = next;
}

bool has_layer(const Model& model, Layer layer) {
  return layer.subgraph >= 0 && layer.subgraph < model.subgraph_count() && layer.index >= 0 &&
         layer.index < model.subgraph(layer.subgraph).operator_count();
}

}  // namespace

Status Interpreter::load(Span<const uint8_t> model, Span<const Operator> operators,
                         Span<uint8_t> arena, const Options& options) {
  MIDGE_TRY(load_model(make_request(model, operators, arena, options, native_isas()), loaded_));
  return reset();
}

Status Interpreter::invoke(LayerHook* hook) {
  if (!loaded_.selected) return Status::kNotLoaded;
  loaded_.error.problem = Problem::kNone;
  const AddressMap& addresses = loaded_.addresses;
  uint8_t* const steps = addresses.starts[static_cast<int>(Region::kTable)];
  Layer layer = kNoLayer;
  for (Ref next = addresses.at<Entry>(loaded_.selected)->first_step; next;) {
    Step& step = *static_cast<Step*>(static_cast<void*>(steps + next.offset()));
    if (hook != nullptr) change_layer(*hook, layer, layer_of(step));
    const Outcome outcome = step.kernel->run(step.params(), addresses, step.operands());
    if (outcome == Outcome::kDone) {
      next = step.next;
    } else if (outcome == Outcome::kJump) {
      next = Ref(Region::kTable, static_cast<const Jump::Params*>(step.params())->target);
    } else {
      Error& error = loaded_.error;
      error.problem =
          outcome == Outcome::kAcceleratorFailed ? Problem::kAcceleratorFailed : Problem::kOutcome;
      error.subgraph = static_cast<int16_t>(step.subgraph);
      error.layer = layer_of(step).index;
      error.found = static_cast<int32_t>(outcome);
      break;
    }
  }
  if (hook != nullptr) change_layer(*hook, layer, kNoLayer);
  return status_of(loaded_.error.problem);
}

Status Interpreter::reset() {
  if (!loaded_.selected) return Status::kNotLoaded;
  for (Ref next = loaded_.first_state; next;) {
    auto* header = loaded_.addresses.at<StateHeader>(next);
    StateList::reset(*header);
    next = header->next;
  }
  return Status::kOk;
}

Status Interpreter::seed(uint64_t value) {
  if (!loaded_.selected) return Status::kNotLoaded;
  const StateList list(*this);
  for (StateHeader* piece = list.first(); piece != nullptr; piece = list.next(*piece)) {
    if (piece->owner == kRandomOwner)
      RandomState::restart(reinterpret_cast<uint64_t*>(StateList::data(*piece)), value);
  }
  return Status::kOk;
}

Status Interpreter::select(const char* signature) {
  if (!loaded_.selected) return Status::kNotLoaded;
  const int32_t subgraph =
      signature != nullptr ? Model(loaded_.file).find_signature(signature) : -1;
  loaded_.error = {Problem::kNone};
  for (Ref next = loaded_.first_entry; next; next = loaded_.addresses.at<Entry>(next)->next) {
    if (loaded_.addresses.at<Entry>(next)->subgraph != subgraph) continue;
    loaded_.selected = next;
    return Status::kOk;
  }
  loaded_.error.problem = Problem::kNoSuchSignature;
  return Status::kBadArgument;
}

int Interpreter::input_count() const {
  return loaded_.selected ? loaded_.addresses.at<Entry>(loaded_.selected)->input_count : 0;
}

int Interpreter::output_count() const {
  return loaded_.selected ? loaded_.addresses.at<Entry>(loaded_.selected)->output_count : 0;
}

Tensor Interpreter::input(int index) const {
  return index >= 0 && index < input_count() ? endpoint(index) : Tensor();
}

Tensor Interpreter::output(int index) const {
  return index >= 0 && index < output_count() ? endpoint(input_count() + index) : Tensor();
}

Tensor Interpreter::endpoint(int index) const {
  const Entry& entry = *loaded_.addresses.at<Entry>(loaded_.selected);
  const Endpoint& found = loaded_.addresses.at<Endpoint>(entry.endpoints)[index];
  return view(found.record, entry.subgraph, found.tensor);
}

const char* Interpreter::layer_name(Layer layer) const {
  if (!loaded_.selected) return "";
  const Model model(loaded_.file);
  if (!has_layer(model, layer)) return "";
  return operator_name(model.operator_id(model.subgraph(layer.subgraph).op(layer.index)));
}

Tensor Interpreter::layer_output(Layer layer, int index) const {
  if (!loaded_.selected) return {};
  const Model model(loaded_.file);
  if (!has_layer(model, layer)) return {};
  const Vector<int32_t> outputs = model.subgraph(layer.subgraph).op(layer.index).outputs();
  return index >= 0 && index < outputs.size() ? tensor(outputs[index], layer.subgraph) : Tensor();
}

Tensor Interpreter::tensor(int index, int subgraph) const {
  if (!loaded_.selected || !loaded_.tensors) return {};
  const Model model(loaded_.file);
  if (subgraph < 0 || subgraph >= model.subgraph_count() || index < 0 ||
      index >= model.subgraph(subgraph).tensor_count()) {
    return {};
  }
  const TensorRecord* records = loaded_.addresses.at<TensorRecord>(loaded_.tensors);
  for (int i = 0; i < subgraph; ++i) records += model.subgraph(i).tensor_count();
  return view(records[index], subgraph, index);
}

Tensor Interpreter::view(const TensorRecord& record, int subgraph, int index) const {
  if (!record.data || record.holding >= Holding::kEncoded || is_handle(record.type)) return {};
  const StoredTensor stored = Model(loaded_.file).subgraph(subgraph).tensor(index);
  Tensor tensor;
  tensor.data_ = loaded_.addresses.at<void>(record.data);
  tensor.dims_ = loaded_.addresses.at<const uint8_t>(record.shape);
  tensor.name_ = stored.name();
  tensor.type_ = record.type;
  tensor.rank_ = record.rank;
  tensor.writable_ = record.data.region() >= Region::kState;
  tensor.bound_ = static_cast<uint8_t>(record.bound);
  tensor.count_ = 1;
  for (int axis = 0; axis < record.rank; ++axis) tensor.count_ *= tensor.dim(axis);
  const Quantization quantization = stored.quantization();
  tensor.scale_ = quantization.scales()[0];
  tensor.zero_point_ = saturate<int32_t>(quantization.zero_points()[0]);
  return tensor;
}

}  // namespace midge
