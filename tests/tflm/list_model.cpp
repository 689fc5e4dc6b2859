// Checks a model and prints all that the schema's accessors give, a line for each table.
//
// usage: tflm_list_model MODEL MISALIGNMENT
#include "streams.h"
#include "tensorflow/lite/schema/schema_utils.h"

namespace {

void print(double number) { printf(" %.9g", number); }
void print(const flatbuffers::String* text) {
  printf(" %s", text != nullptr ? text->c_str() : "-");
}

template <class T>
void print(const flatbuffers::Vector<T>* numbers) {
  printf(" |");
  if (numbers == nullptr) return;
  for (const T number : *numbers) print(static_cast<double>(number));
}

template <class... Fields>
void line(const char* title, Fields... fields) {
  printf("%s", title);
  static_cast<void>(std::initializer_list<int>{(print(fields), 0)...});
  printf("\n");
}

void list(const tflite::Model* model, const tflite::SubGraph* graph) {
  line("subgraph", graph->name(), graph->inputs(), graph->outputs(), NumSubgraphOperators(graph));
  for (const tflite::Tensor* tensor : *graph->tensors()) {
    line(EnumNameTensorType(tensor->type()), tensor->name(), tensor->buffer(),
         tensor->is_variable(), tensor->shape(), tensor->shape_signature());
    if (const tflite::QuantizationParameters* stored = tensor->quantization())
      line("quantization", stored->quantized_dimension(), stored->scale(), stored->zero_point());
  }
  for (uint32_t i = 0; i < NumSubgraphOperators(graph); ++i) {
    const tflite::Operator* op = graph->operators()->Get(i);
    const tflite::OperatorCode* code = model->operator_codes()->Get(op->opcode_index());
    line(EnumNameBuiltinOperator(GetBuiltinCode(code)), code->custom_code(), code->version(),
         op->inputs(), op->outputs(), op->intermediates(), op->custom_options());
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const size_t misalignment = strtoul(argv[2], nullptr, 10);
  const std::vector<uint8_t> flash = read_file(argv[1], misalignment);
  flatbuffers::Verifier verifier(flash.data() + misalignment, flash.size() - misalignment);
  if (!tflite::VerifyModelBuffer(verifier)) {
    puts("damaged");
    return 0;
  }

  const tflite::Model* model = tflite::GetModel(flash.data() + misalignment);
  line("model", model->description());
  for (const tflite::SubGraph* graph : *model->subgraphs()) list(model, graph);
  for (const tflite::Buffer* buffer : *model->buffers())
    line("buffer", buffer->offset(), buffer->size(), buffer->data());
  if (model->metadata() == nullptr) return 0;
  for (const tflite::Metadata* entry : *model->metadata())
    line("metadata", entry->name(), entry->buffer());
}
