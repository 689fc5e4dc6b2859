#include "tensorflow/lite/core/interpreter.h"

#include "litert/engine/engine.h"
#include "session/plugin/plugin_settings.h"

namespace tflite {

using midge::litert::Engine;
using midge::litert::Error;
using midge::litert::Graph;

namespace {

using Indices = std::map<std::string, uint32_t>;

Indices indices_in(midge::Tables named, Graph& graph) {
  Indices indices;
  for (int32_t i = 0; i < named.size(); ++i) {
    const auto index = named[i].get<uint32_t>(1);
    graph.existing(static_cast<int>(index));
    indices[named[i].string(0)] = index;
  }
  return indices;
}

// Tensors by their own names, or else as "input0" and so on.
Indices indices_in(const std::vector<int>& list, const Subgraph& graph, const std::string& kind) {
  Indices indices;
  for (size_t i = 0; i < list.size(); ++i) {
    const char* name = graph.tensor(list[i])->name;
    indices[name != nullptr && *name != '\0' ? name : kind + std::to_string(i)] = list[i];
  }
  return indices;
}

const Indices kNoIndices;

}  // namespace

Interpreter::Interpreter(ErrorReporter* reporter)
    : engine_(std::make_unique<Engine>(reporter != nullptr ? reporter : DefaultErrorReporter())),
      main_(&engine_->graphs()[0]) {}

Interpreter::Interpreter(std::unique_ptr<Engine> engine)
    : engine_(std::move(engine)), main_(&engine_->graphs()[0]) {
  for (int32_t i = 0; i < engine_->model().signature_count(); ++i) {
    const midge::Signature stored = engine_->model().signature(i);
    Graph& graph = engine_->graphs()[stored.subgraph()];
    signatures_.emplace_back(new SignatureRunner(*engine_, graph, stored.name(),
                                                 indices_in(stored.inputs(), graph),
                                                 indices_in(stored.outputs(), graph)));
  }
}

Interpreter::~Interpreter() = default;

ErrorReporter* Interpreter::error_reporter() const { return engine_->reporter(); }

size_t Interpreter::subgraphs_size() const { return engine_->graphs().size(); }

Subgraph* Interpreter::subgraph(int index) const {
  return static_cast<size_t>(index) < subgraphs_size() ? &engine_->graphs()[index] : nullptr;
}

// --- Settings

TfLiteStatus Interpreter::SetNumThreads(int count) {
  return engine_->attempt([&] { engine_->set_threads(count); });
}

TfLiteStatus Interpreter::ApplyOptions(InterpreterOptions* options) {
  if (options == nullptr || !options->GetPreserveAllTensors()) return kTfLiteOk;
  return engine_->attempt([&] { engine_->keep_every_tensor(); });
}

void Interpreter::SetAllowFp16PrecisionForFp32(bool allow) {
  engine_->recipe().settings->allows_float16 = allow;
}

bool Interpreter::GetAllowFp16PrecisionForFp32() const {
  return engine_->recipe().settings->allows_float16;
}

TfLiteStatus Interpreter::ModifyGraphWithDelegate(TfLiteDelegate* delegate) {
  return engine_->attempt([&] { engine_->add_delegate(delegate); });
}

void Interpreter::UseNNAPI(bool enable) {
  if (enable) midge::litert::warn("midge has no NNAPI. Apply the device's own delegate to use it.");
}

void Interpreter::bind_context(TfLiteExternalContextType type, TfLiteExternalContext* context,
                               std::shared_ptr<void> owner) {
  engine_->attempt([&] {
    midge::litert::Recipe& recipe = engine_->recipe();
    if (static_cast<size_t>(type) >= recipe.settings->external_contexts.size())
      throw Error("There is no such type of external context. Use a TfLiteExternalContextType.");
    const bool is_new = std::exchange(recipe.settings->external_contexts[type], context) != context;
    if (type != kTfLiteEdgeTpuContext || !is_new) return;
    recipe.device = std::move(owner);
    engine_->reload();
  });
}

// --- Watching invocations

void Interpreter::SetCancellationFunction(void* data, bool (*is_cancelled)(void* data)) {
  midge::litert::Watchers& watchers = engine_->change_watchers();
  watchers.cancellation_data = data;
  watchers.is_cancelled = is_cancelled;
}

TfLiteStatus Interpreter::EnableCancellation() {
  engine_->change_watchers().may_cancel = true;
  return kTfLiteOk;
}

TfLiteStatus Interpreter::Cancel() { return engine_->cancel(); }

void Interpreter::SetProfiler(Profiler* profiler) {
  engine_->change_watchers().profiler = profiler;
}

Profiler* Interpreter::GetProfiler() { return engine_->watchers().profiler; }

// --- Signatures

std::vector<const std::string*> Interpreter::signature_keys() const {
  std::vector<const std::string*> keys;
  keys.reserve(signatures_.size());
  for (const auto& runner : signatures_) keys.push_back(&runner->key_);
  return keys;
}

SignatureRunner* Interpreter::find_signature(const char* key) const {
  for (const auto& runner : signatures_) {
    if (key != nullptr ? runner->key_ == key : &runner->graph_ == main_) return runner.get();
  }
  return nullptr;
}

SignatureRunner* Interpreter::GetSignatureRunner(const char* key) {
  if (key != nullptr || !signatures_.empty()) return find_signature(key);
  if (!stand_in_) {
    stand_in_.reset(new SignatureRunner(*engine_, *main_, "<placeholder signature>",
                                        indices_in(inputs(), *main_, "input"),
                                        indices_in(outputs(), *main_, "output")));
  }
  return stand_in_.get();
}

int Interpreter::GetSubgraphIndexFromSignature(const char* key) const {
  const SignatureRunner* runner = find_signature(key);
  return runner != nullptr ? runner->graph_.GetSubgraphIndex() : -1;
}

const Indices& Interpreter::signature_inputs(const char* key) const {
  const SignatureRunner* runner = find_signature(key);
  return runner != nullptr ? runner->inputs_ : kNoIndices;
}

const Indices& Interpreter::signature_outputs(const char* key) const {
  const SignatureRunner* runner = find_signature(key);
  return runner != nullptr ? runner->outputs_ : kNoIndices;
}

TfLiteTensor* Interpreter::input_tensor_by_signature(const char* name, const char* key) {
  SignatureRunner* runner = find_signature(key);
  return runner != nullptr ? runner->input_tensor(name) : nullptr;
}

const TfLiteTensor* Interpreter::output_tensor_by_signature(const char* name,
                                                            const char* key) const {
  const SignatureRunner* runner = find_signature(key);
  return runner != nullptr ? runner->output_tensor(name) : nullptr;
}

}  // namespace tflite
