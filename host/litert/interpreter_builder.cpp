#include "tensorflow/lite/core/interpreter_builder.h"

#include <set>

#include "litert/engine/engine.h"
#include "litert/engine/kernels.h"

namespace tflite {
namespace {

using midge::litert::Engine;
using midge::litert::Error;

// A custom operator without a kernel is left to the load, since a delegate may yet take it.
void choose_kernel(const midge::StoredOperator& op, const OpResolver& resolver, Engine& engine) {
  midge::litert::Recipe& recipe = engine.recipe();
  const midge::OperatorId id = engine.model().operator_id(op);
  const int version = midge::host::operator_version(engine.file(), op);
  const TfLiteRegistration* found =
      id.custom_name != nullptr ? resolver.FindOp(id.custom_name, version)
                                : resolver.FindOp(static_cast<BuiltinOperator>(id.code), version);
  if (found == nullptr) {
    // The load says best what to do about an operator that is newer than midge.
    if (id.custom_name != nullptr || id.code > BuiltinOperator_MAX) return;
    const std::string name = midge::operator_name(id);
    throw Error("The resolver has no kernel for version " + std::to_string(version) + " of " +
                name + ". Use a BuiltinOpResolver, or call AddBuiltin(BuiltinOperator_" + name +
                ", Register_" + name + "(), 1, " + std::to_string(version) + ").");
  }
  const std::optional<midge::Kernels> own =
      midge::litert::own_kernels_in(midge::litert::trusted_copy(found));
  if (!own) recipe.settings->kernels[op.opcode()] = midge::litert::user_kernel(found);
  if (own == midge::Kernels::kPortable) recipe.options.kernels = *own;
}

void choose_kernels(const OpResolver& resolver, Engine& engine) {
  std::set<int32_t> seen;
  for (int32_t index = 0; index < engine.model().subgraph_count(); ++index) {
    const midge::Subgraph graph = engine.model().subgraph(index);
    for (int32_t layer = 0; layer < graph.operator_count(); ++layer) {
      if (seen.insert(graph.op(layer).opcode()).second)
        choose_kernel(graph.op(layer), resolver, engine);
    }
  }
}

}  // namespace

InterpreterBuilder::InterpreterBuilder(const Model* model, const OpResolver& resolver,
                                       ErrorReporter* reporter, const InterpreterOptions* options,
                                       const Allocation* allocation)
    : resolver_(resolver),
      reporter_(reporter != nullptr ? reporter : DefaultErrorReporter()),
      options_(options != nullptr ? *options : InterpreterOptions()) {
  if (allocation != nullptr && allocation->base() == model) {
    model_ = allocation->bytes_;
  } else if (const auto copy = FlatBufferModel::BuildFromModel(model, reporter_)) {
    model_ = copy->allocation()->bytes_;
  }
}

TfLiteStatus InterpreterBuilder::SetNumThreads(int count) {
  return midge::litert::attempt(reporter_, [&] {
    midge::litert::check_thread_count(count);
    threads_ = count;
  });
}

TfLiteStatus InterpreterBuilder::operator()(std::unique_ptr<Interpreter>* interpreter) {
  return (*this)(interpreter, threads_);
}

TfLiteStatus InterpreterBuilder::operator()(std::unique_ptr<Interpreter>* interpreter,
                                            int threads) {
  return midge::litert::attempt(reporter_, [&] {
    if (interpreter == nullptr)
      throw Error("The builder was given a null pointer. Pass the address of a unique_ptr.");
    interpreter->reset();
    if (!model_) throw Error("The builder has no model. Give it one that could be read.");
    auto engine = std::make_unique<Engine>(model_, reporter_);
    choose_kernels(resolver_, *engine);
    engine->set_threads(threads);
    if (options_.GetPreserveAllTensors()) engine->keep_every_tensor();
    for (TfLiteDelegate* delegate : delegates_) engine->add_delegate(delegate);
    interpreter->reset(new Interpreter(std::move(engine)));
  });
}

}  // namespace tflite
