#include "midge/base/numeric.h"
#include "midge/model/builtin.h"
#include "model_file.h"

namespace midge::tflm {
namespace {

// The table that a pointer of the schema's stands for. That pointer does not say where the model
// starts, and a table's vtable may lie on either side of it, so the file is taken to reach both
// ways.
class TableAt {
 public:
  explicit TableAt(const void* offset) {
    const auto address = reinterpret_cast<uintptr_t>(offset);
    const uintptr_t start = address - lesser<uintptr_t>(address - 1, kSchemaReach);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved out of its array.
    file_ = {reinterpret_cast<const uint8_t*>(start), kMaxBytes, false};
    table_ = Tables(&file_, {static_cast<const uint8_t*>(offset), 1})[0];
  }
  TableAt(const TableAt&) = delete;

  const Table* operator->() const { return &table_; }
  Quantization quantization() const { return StoredTensor{table_}.quantization(); }

 private:
  File file_;
  Table table_;
};

}  // namespace

int8_t flat::Table::read_byte(int field) const { return TableAt(this)->get<int8_t>(field); }

uint32_t flat::Table::read_word(int field, uint32_t fallback) const {
  return TableAt(this)->get(field, fallback);
}

uint64_t flat::Table::read_long_word(int field) const {
  return TableAt(this)->get<uint64_t>(field);
}

const void* flat::Table::find_vector(int field) const {
  return flat_vector(TableAt(this)->vector<uint8_t>(field));
}

}  // namespace midge::tflm

namespace tflite {

using midge::tflm::flat_vector;
using midge::tflm::TableAt;

uint32_t Model::version() const {
  const midge::File file = midge::tflm::file_of(this);
  return midge::Model::has_identifier(file) ? midge::Model(file).version() : 0;
}

bool ModelBufferHasIdentifier(const void* bytes) {
  return midge::Model::has_identifier(midge::tflm::file_of(GetModel(bytes)));
}

const QuantizationParameters* Tensor::quantization() const {
  const bool present = TableAt(this).quantization().table.present();
  return present ? reinterpret_cast<const QuantizationParameters*>(this) : nullptr;
}

const midge::tflm::flat::Vector<float>* QuantizationParameters::scale() const {
  return flat_vector(TableAt(this).quantization().scales());
}

const midge::tflm::flat::Vector<int64_t>* QuantizationParameters::zero_point() const {
  return flat_vector(TableAt(this).quantization().zero_points());
}

int32_t QuantizationParameters::quantized_dimension() const {
  return TableAt(this).quantization().axis();
}

const char* EnumNameBuiltinOperator(BuiltinOperator op) {
  const char* name = midge::builtin_name(op);
  return name != nullptr ? name : "";
}

const char* EnumNameTensorType(TensorType type) {
  static constexpr const char* kNames[] = {
      "FLOAT32",  "FLOAT16",  "INT32",     "UINT8",         "INT64",      "STRING",
      "BOOL",     "INT16",    "COMPLEX64", "INT8",          "FLOAT64",    "COMPLEX128",
      "UINT64",   "RESOURCE", "VARIANT",   "UINT32",        "UINT16",     "INT4",
      "BFLOAT16", "INT2",     "UINT4",     "FLOAT8_E4M3FN", "FLOAT8_E5M2"};
  const auto index = static_cast<uint8_t>(type);
  return index < sizeof(kNames) / sizeof(kNames[0]) ? kNames[index] : "";
}

}  // namespace tflite
