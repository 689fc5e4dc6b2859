// Treats a file as firmware treats a model that arrives over the air. After the verifier nothing
// knows the file's length, so ASan sees any read that the verifier failed to cover.
#include "targets.h"
#include "tensorflow/lite/micro/all_ops_resolver.h"
#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/schema/schema_utils.h"

namespace midge::fuzz {
namespace {

constexpr uint32_t kMostTables = 2000;

void touch(uint64_t value) {
  [[maybe_unused]] static volatile uint64_t last;
  last = value;
}

void touch(const flatbuffers::String* text) {
  if (text != nullptr) touch(strlen(text->c_str()));
}

template <class T>
void touch(const flatbuffers::Vector<T>* numbers) {
  if (numbers != nullptr) touch(numbers->Get(numbers->size() - 1) > 0);
}

template <class... Fields>
void touch_all(Fields... fields) {
  (touch(fields), ...);
}

template <class Tables, class Visit>
void each(const Tables* tables, Visit visit) {
  if (tables != nullptr) std::for_each(tables->begin(), tables->end(), visit);
}

void read_subgraph(const tflite::SubGraph* subgraph) {
  touch_all(subgraph->inputs(), subgraph->outputs(), subgraph->name());
  each(subgraph->tensors(), [](const tflite::Tensor* tensor) {
    touch_all(tensor->shape(), tensor->type(), tensor->buffer(), tensor->name(),
              tensor->is_variable(), tensor->shape_signature());
    if (const auto* stored = tensor->quantization())
      touch_all(stored->scale(), stored->zero_point(), stored->quantized_dimension());
  });
  each(subgraph->operators(), [](const tflite::Operator* op) {
    touch_all(op->opcode_index(), op->inputs(), op->outputs(), op->custom_options(),
              op->intermediates());
  });
}

}  // namespace

void fuzz_verifier(std::string_view file) {
  const flatbuffers::Verifier verifier(bytes_of(file).data(), file.size(), 64, kMostTables);
  if (!tflite::VerifyModelBuffer(verifier)) return;

  const tflite::Model* model = tflite::GetModel(file.data());
  touch_all(model->version(), model->description());
  each(model->operator_codes(), [](const tflite::OperatorCode* code) {
    touch_all(tflite::GetBuiltinCode(code), code->custom_code(), code->version());
  });
  each(model->subgraphs(), read_subgraph);
  each(model->buffers(), [](const tflite::Buffer* buffer) {
    touch_all(buffer->data(), buffer->offset(), buffer->size());
  });
  each(model->metadata(),
       [](const tflite::Metadata* entry) { touch_all(entry->name(), entry->buffer()); });

  RegisterDebugLogCallback([](const char* /*text*/) {});
  std::vector<uint8_t> arena(size_t{64} << 10);
  const tflite::AllOpsResolver resolver;
  tflite::MicroInterpreter(model, resolver, arena.data(), arena.size()).AllocateTensors();
}

}  // namespace midge::fuzz
