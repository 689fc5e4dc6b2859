// The tables of a .tflite file, as views into it.
#pragma once

#include <stdint.h>

#include "midge/model/flatbuffer.h"
#include "midge/types/operator.h"
#include "midge/types/type.h"

namespace midge {

struct Quantization {
  // The schema's QuantizationDetails. Any but kPlain takes the place of the scales.
  enum Details : uint8_t { kPlain, kCustom, kBlockwise, kMultiAxis };

  Table table;

  Details details() const { return table.get<Details>(4); }
  Vector<float> scales() const { return table.vector<float>(2); }
  Vector<int64_t> zero_points() const { return table.vector<int64_t>(3); }
  int32_t axis() const { return table.get<int32_t>(6); }

  // Present for blockwise weights: the tensors of their scales and zero points, and the block size.
  Table blockwise() const { return details() == kBlockwise ? table.table(5) : Table(); }
};

// Whether such a tensor has no values, and only refers to one of the load's own records.
constexpr bool is_handle(Type type) { return type == Type::kResource || type == Type::kVariant; }

struct StoredTensor {
  Table table;

  Vector<int32_t> shape() const { return table.vector<int32_t>(0); }
  Type type() const;
  int32_t buffer() const { return table.get<int32_t>(2); }
  const char* name() const { return table.string(3); }
  Quantization quantization() const { return {table.table(4)}; }
  bool is_variable() const { return table.flag(5); }
  Table sparsity() const { return table.table(6); }
  Vector<int32_t> shape_signature() const { return table.vector<int32_t>(7); }  // -1 where open.
  bool is_external() const { return table.get<uint32_t>(10) != 0; }  // Its data is in another file.
};

struct StoredOperator {
  Table table;

  int32_t opcode() const { return table.get<int32_t>(0); }
  Vector<int32_t> inputs() const { return table.vector<int32_t>(1); }  // -1 where absent.
  Vector<int32_t> outputs() const { return table.vector<int32_t>(2); }
  Vector<int32_t> intermediates() const { return table.vector<int32_t>(8); }
  Table options() const;
  // Which table that is, in each of the schema's two unions of them; 0 for none.
  int first_options_type() const { return table.get<uint8_t>(3); }
  int second_options_type() const { return table.get<uint8_t>(11); }
  Vector<uint8_t> custom_options() const;
};

struct Subgraph {
  Table table;

  Tables tensors() const { return table.tables(0); }
  int32_t tensor_count() const { return tensors().size(); }
  StoredTensor tensor(int32_t index) const { return {tensors()[index]}; }
  Vector<int32_t> inputs() const { return table.vector<int32_t>(1); }
  Vector<int32_t> outputs() const { return table.vector<int32_t>(2); }
  int32_t operator_count() const { return table.tables(3).size(); }
  StoredOperator op(int32_t index) const { return {table.tables(3)[index]}; }
};

struct Signature {
  Table table;

  // Each of these tables holds a name, then a tensor's index.
  Tables inputs() const { return table.tables(0); }
  Tables outputs() const { return table.tables(1); }
  const char* name() const { return table.string(2); }
  int32_t subgraph() const { return table.get<int32_t>(4); }
};

// Refers to `file`, which must outlive it.
class Model {
 public:
  static constexpr uint32_t kVersion = 3;

  explicit Model(const File& file) : root_(Table::root_of(file)), buffers_(root_.tables(4)) {}

  static bool has_identifier(const File& file);

  Table root() const { return root_; }
  Tables operator_codes() const { return root_.tables(1); }
  uint32_t version() const { return root_.get<uint32_t>(0); }
  int32_t subgraph_count() const { return root_.tables(2).size(); }
  Subgraph subgraph(int32_t index) const { return {root_.tables(2)[index]}; }
  Tables signatures() const { return root_.tables(7); }
  int32_t signature_count() const { return signatures().size(); }
  Signature signature(int32_t index) const { return {signatures()[index]}; }

  // The subgraph of the signature with this name, or -1.
  int32_t find_signature(const char* name) const;

  OperatorId operator_id(const StoredOperator& op) const;
  // Also sets `stored`, if it is given, to the buffer's table.
  Vector<uint8_t> buffer(int32_t index, Table* stored = nullptr) const;
  Vector<uint8_t> metadata(const char* name) const;

 private:
  Table root_;
  Tables buffers_;
};

// strcmp(), of which embedded C libraries have a version that takes 700 bytes.
int compare_text(const char* a, const char* b);

// The operator's name as users know it: "CONV_2D", or a custom operator's own.
const char* operator_name(OperatorId id);

}  // namespace midge
