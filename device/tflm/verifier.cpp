// GetModel() takes no length, so neither the schema's accessors nor the load that follows can tell
// where a model ends. This reads all that they may read through a view that does know, and that
// marks the file as damaged. Whether the model makes sense is for the load to say.
#include "midge/base/numeric.h"
#include "midge/model/option_tables.h"
#include "model_file.h"

namespace midge::tflm {
namespace {

// What a field holds: a number, a vector of numbers, or text.
enum Kind : uint8_t { kOther, kByte, kWord, kLong, kBytes, kHalves, kWords, kLongs, kText };

// The fields of each table, in the schema's order.
constexpr Kind kModel[] = {kWord, kOther, kOther, kText, kOther, kWords};
constexpr Kind kOperatorCode[] = {kByte, kText, kWord, kWord};
constexpr Kind kSubgraph[] = {kOther, kWords, kWords, kOther, kText, kWord};
constexpr Kind kTensor[] = {kWords, kByte,  kWord, kText,  kOther, kByte,
                            kOther, kWords, kByte, kWords, kWord};
constexpr Kind kQuantization[] = {kWords, kWords, kWords, kLongs, kByte, kOther, kWord};
constexpr Kind kBlockwise[] = {kWord, kWord, kWord, kWords};
constexpr Kind kSparsity[] = {kWords, kWords};
constexpr Kind kSparseLevel[] = {kByte, kWord, kByte, kOther, kByte};
constexpr Kind kOperator[] = {kWord,  kWords, kWords, kByte, kOther, kBytes, kByte,
                              kBytes, kWords, kLong,  kLong, kByte,  kOther, kWord};
constexpr Kind kBuffer[] = {kBytes, kLong, kLong};
constexpr Kind kSignature[] = {kOther, kOther, kText, kOther, kWord};
constexpr Kind kNameAndIndex[] = {kText, kWord};

void read(Table table, int field, Kind kind) {
  switch (kind) {
    case kOther:
      break;
    case kByte:
      table.get<uint8_t>(field);
      break;
    case kWord:
      table.get<uint32_t>(field);
      break;
    case kLong:
      table.get<uint64_t>(field);
      break;
    case kBytes:
      table.vector<uint8_t>(field);
      break;
    case kHalves:
      table.vector<uint16_t>(field);
      break;
    case kWords:
      table.vector<uint32_t>(field);
      break;
    case kLongs:
      table.vector<uint64_t>(field);
      break;
    case kText:
      table.string(field);
      break;
  }
}

template <int kCount>
void read(Table table, const Kind (&kinds)[kCount]) {
  for (int field = 0; field < kCount; ++field) read(table, field, kinds[field]);
}

// The load reads options as the operator needs them, whichever table the file says they are. So
// each field must have room for a word, and the operator decides which hold more.
void read_options(const StoredOperator& op, int32_t code) {
  const Table options = op.options();
  for (int field = 0; field < OptionTable::kMostFields; ++field) read(options, field, kWord);
  if (op.first_options_type() == option_tables::kFullyConnected.number) {
    constexpr OptionField kQuantSpec = option_tables::kFullyConnected.fields[5];
    read(options, kQuantSpec.number, kBytes);
  }
  switch (code) {
    case tflite::BuiltinOperator_BUCKETIZE:
    case tflite::BuiltinOperator_RESHAPE:
    case tflite::BuiltinOperator_SQUEEZE:
      return read(options, {kWords});
    case tflite::BuiltinOperator_MULTINOMIAL:
    case tflite::BuiltinOperator_RANDOM_STANDARD_NORMAL:
    case tflite::BuiltinOperator_RANDOM_UNIFORM:
      return read(options, {kLong, kLong});
    case tflite::BuiltinOperator_STABLEHLO_COMPOSITE:
      return read(options, {kText, kWord, kBytes});
    case tflite::BuiltinOperator_VAR_HANDLE:
      return read(options, {kText, kText});
    default:
      return;
  }
}

// The indices of a sparse level are a union of vectors: the field says which, and the next holds
// it.
void read_indices(Table level, int field) {
  const auto type = level.get<uint8_t>(field);
  read(level.table(field + 1), 0, type == 1 ? kWords : type == 2 ? kHalves : kBytes);
}

class Walk {
 public:
  Walk(const File& file, uint32_t most_tables)
      : file_(file), model_(file), tables_left_(most_tables) {}

  void read_model() {
    const Table root = model_.root();
    if (!root.present()) file_.damaged = true;
    read(root, kModel);
    each(model_.operator_codes(), [](Table code) { read(code, kOperatorCode); });
    each(root.tables(2), [this](Table subgraph) { read_subgraph({subgraph}); });
    each(root.tables(4), [](Table buffer) {
      read(buffer, kBuffer);
      buffer.appended_bytes(1);
    });
    each(root.tables(6), read_name_and_index);
    each(model_.signatures(), [this](Table signature) {
      read(signature, kSignature);
      each(Signature{signature}.inputs(), read_name_and_index);
      each(Signature{signature}.outputs(), read_name_and_index);
    });
  }

 private:
  static void read_name_and_index(Table table) { read(table, kNameAndIndex); }

  template <class Read>
  void each(Tables tables, Read read_one) {
    for (int32_t i = 0; i < tables.size() && !file_.damaged; ++i) {
      if (tables_left_-- == 0) file_.damaged = true;
      read_one(tables[i]);
    }
  }

  void read_subgraph(Subgraph subgraph) {
    read(subgraph.table, kSubgraph);
    each(subgraph.tensors(), [this](Table tensor) { read_tensor({tensor}); });
    each(subgraph.table.tables(3), [this](Table table) {
      const StoredOperator op = {table};
      read(table, kOperator);
      op.custom_options();
      read_options(op, model_.operator_id(op).code);
    });
  }

  void read_tensor(StoredTensor tensor) {
    read(tensor.table, kTensor);
    read(tensor.quantization().table, kQuantization);
    read(tensor.quantization().blockwise(), kBlockwise);
    read(tensor.sparsity(), kSparsity);
    each(tensor.sparsity().tables(2), [](Table level) {
      read(level, kSparseLevel);
      read_indices(level, 2);
      read_indices(level, 4);
    });
  }

  const File& file_;
  Model model_;
  uint32_t tables_left_;
};

}  // namespace

bool flat::Verifier::holds_a_model() const {
  if (bytes_ == nullptr) return false;
  // A model in a larger block, such as a partition of flash, needs only the start of it.
  const File file = {bytes_, static_cast<uint32_t>(lesser<size_t>(size_, kSchemaReach)), false};
  if (!Model::has_identifier(file)) return false;
  Walk(file, max_tables_).read_model();
  return !file.damaged;
}

}  // namespace midge::tflm
