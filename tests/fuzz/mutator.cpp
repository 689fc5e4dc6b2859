#include "mutator.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "midge/operators.h"
#include "midge/types/type.h"
#include "model_layout.h"

namespace midge::fuzz {
namespace {

using Indices = std::vector<int32_t>;
using Floats = std::numeric_limits<float>;

constexpr int32_t kEdgeIntegers[] = {
    0,          -1,        -2,        127,          128,   -128,    -129,    255,           256,
    32767,      -32768,    65535,     65536,        46341, 1 << 24, 1 << 29, (1 << 30) - 1, 1 << 30,
    -(1 << 30), INT32_MAX, INT32_MIN, INT32_MAX - 1};
constexpr float kEdgeFloats[] = {0,
                                 -1,
                                 1,
                                 0.5F,
                                 1.0F / 256,
                                 1e-9F,
                                 1e9F,
                                 1e-20F,
                                 1e20F,
                                 1.0F / 32768,
                                 Floats::min(),
                                 Floats::max(),
                                 Floats::denorm_min(),
                                 Floats::infinity(),
                                 -Floats::infinity(),
                                 Floats::quiet_NaN()};
constexpr Type kCommonTypes[] = {Type::kFloat32, Type::kInt8,  Type::kInt16, Type::kUint8,
                                 Type::kInt32,   Type::kInt64, Type::kBool,  Type::kInt4};
constexpr double kMostConstantBytes = 4096;

Record take_apart(Span<const uint8_t> model) {
  return read_record({model.data(), static_cast<uint32_t>(model.size()), false}, model_layout());
}

template <class T>
int32_t append(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<int32_t>(list.size()) - 1;
}

class Mutator {
 public:
  Mutator(Span<const uint8_t> model, unsigned seed) : model_(take_apart(model)), random_(seed) {}

  std::vector<uint8_t> mutate() {
    static constexpr void (Mutator::*kChanges[])() = {
        &Mutator::change_any_field,     &Mutator::change_option,
        &Mutator::change_option,        &Mutator::change_constant,
        &Mutator::change_constant,      &Mutator::change_shape,
        &Mutator::change_shape,         &Mutator::change_equal_dims,
        &Mutator::change_equal_dims,    &Mutator::change_equal_shapes,
        &Mutator::change_types,         &Mutator::change_quantization,
        &Mutator::change_quantization,  &Mutator::change_operands,
        &Mutator::change_operator_code, &Mutator::swap_constant_and_input,
        &Mutator::repeat_operator,      &Mutator::change_metadata};
    do {
      graph_ = &pick(model_.lists[model::kSubgraphs]);
      (this->*pick(kChanges))();
    } while (one_in(3));
    return write_model(model_);
  }

  std::vector<uint8_t> graft(Record donor) {
    graph_ = &first(model_.lists[model::kSubgraphs]);
    Record& other = first(donor.lists[model::kSubgraphs]);
    const Indices ends = graph_->get<int32_t>(graph::kOutputs);
    Indices inputs = graph_->get<int32_t>(graph::kInputs);

    std::map<int32_t, int32_t> moved = {{-1, -1}};
    for (Record& tensor : other.lists[graph::kTensors]) {
      int32_t& buffer = tensor.numbers[tensor::kBuffer];
      buffer = append(buffers(), at(donor.lists[model::kBuffers], buffer));
      moved.emplace(moved.size() - 1, append(tensors(), tensor));
    }
    for (const int32_t input : other.get<int32_t>(graph::kInputs)) {
      const int32_t type = at(tensors(), moved[input]).number(tensor::kType);
      const auto end = std::find_if(ends.begin(), ends.end(), [&](int32_t index) {
        return at(tensors(), index).number(tensor::kType) == type;
      });
      end != ends.end() ? void(moved[input] = *end) : inputs.push_back(moved[input]);
    }
    const auto renumber = [&](Record& record, int field) {
      Indices indices = record.get<int32_t>(field);
      for (int32_t& index : indices) index = moved[index];
      record.set(field, indices);
    };
    for (Record& op : other.lists[graph::kOperators]) {
      for (const int field : {op::kInputs, op::kOutputs, op::kIntermediates}) renumber(op, field);
      int32_t& code = op.numbers[op::kCode];
      code = append(model_.lists[model::kCodes], at(donor.lists[model::kCodes], code));
      operators().push_back(op);
    }
    renumber(other, graph::kOutputs);
    graph_->set(graph::kInputs, inputs);
    graph_->set(graph::kOutputs, other.get<int32_t>(graph::kOutputs));
    return write_model(model_);
  }

 private:
  // --- Changes

  void change_any_field() { change_field(model_, model_layout()); }

  void change_field(Record& record, const Layout& layout) {
    const Field& field = layout[below(layout.size())];
    if (field.kind == Field::kNumber) {
      record.numbers[field.number] = integer_near(record.number(field.number));
    } else if (field.kind == Field::kArray) {
      Array& array = record.arrays[field.number];
      array.width = field.width;
      const size_t count = array.bytes.size() / array.width;
      if (one_in(2)) array.bytes.resize(below(count + 3) * array.width);
      change_element(array.bytes, array.width);
    } else if (field.kind == Field::kTable) {
      if (one_in(8)) return record.tables[field.number].clear();
      change_field(record.table(field.number), field.layout(record));
    } else {
      if (one_in(8)) return rearrange(record.lists[field.number], Record());
      change_field(pick(record.lists[field.number]), field.layout(record));
    }
  }

  void change_option() {
    Record& op = pick(operators());
    if (op.arrays.count(op::kCustomOptions) != 0)
      return change_element(op.arrays[op::kCustomOptions].bytes, 1 << below(3));
    const bool is_newer = !op.tables[op::kNewerOptions].empty();
    Record& options = op.table(is_newer ? op::kNewerOptions : op::kOptions);
    if (!options.arrays.empty() && (options.numbers.empty() || !one_in(4))) {
      Array& array = std::next(options.arrays.begin(), below(options.arrays.size()))->second;
      return change_element(array.bytes, std::max(array.width, 4));
    }
    const int field = below(options.numbers.empty() ? 4 : options.numbers.rbegin()->first + 3);
    options.numbers[field] =
        one_in(6) ? bits_of(pick(kEdgeFloats)) : integer_near(options.number(field));
  }

  void change_constant() {
    // Small ones are likely to be shapes, axes, paddings or indices.
    Record* chosen = &pick(tensors());
    for (int tries = below(8); tries > 0; --tries) {
      const size_t size = data_of(*chosen).size();
      if (size == 0 || size > 64) chosen = &pick(tensors());
    }
    const int width = std::clamp(type_bits(type_of(*chosen)) / 8, 1, 8);
    change_element(data_of(*chosen), width, type_of(*chosen) == Type::kFloat32);
  }

  // Such as an offline plan, or the list of compressed tensors.
  void change_metadata() {
    if (model_.lists[model::kMetadata].empty()) return change_constant();
    const int32_t index = pick(model_.lists[model::kMetadata]).number(metadata::kBuffer);
    change_element(at(buffers(), index).arrays[buffer::kData].bytes, 4);
  }

  void change_shape() {
    Record& tensor = pick(tensors());
    tensor.set(tensor::kShape, changed_shape(tensor.get<int32_t>(tensor::kShape)));
    if (!one_in(4)) fit_data(tensor);
  }

  // These two keep tensors in agreement, so that the change reaches the kernels.
  void change_equal_dims() {
    Indices some = pick(tensors()).get<int32_t>(tensor::kShape);
    const int32_t before = pick(some);
    const int32_t after = integer_near(before);
    for (Record& tensor : tensors()) {
      Indices shape = tensor.get<int32_t>(tensor::kShape);
      if (std::count(shape.begin(), shape.end(), before) == 0) continue;
      std::replace(shape.begin(), shape.end(), before, after);
      tensor.set(tensor::kShape, shape);
      fit_data(tensor);
      Record& scaling = tensor.table(tensor::kQuantization);
      if (scaling.get<float>(quantization::kScales).size() > 1 && after > 0 && after < 256)
        set_channels(scaling, at(shape, scaling.number(quantization::kAxis)) & 255);
    }
  }

  void change_equal_shapes() {
    const Indices before = pick(tensors()).get<int32_t>(tensor::kShape);
    const Indices after = changed_shape(before);
    for (Record& tensor : tensors()) {
      if (tensor.get<int32_t>(tensor::kShape) != before) continue;
      tensor.set(tensor::kShape, after);
      fit_data(tensor);
    }
  }

  void change_types() {
    Record& chosen = pick(tensors());
    const Type before = type_of(chosen);
    const int32_t after = one_in(3) ? below(24) : static_cast<int32_t>(pick(kCommonTypes));
    const bool changes_all = one_in(2);
    for (Record& tensor : tensors()) {
      if (changes_all ? type_of(tensor) != before : &tensor != &chosen) continue;
      tensor.numbers[tensor::kType] = after;
      fit_data(tensor);
    }
  }

  void change_quantization() {
    Record& scaling = pick(tensors()).table(tensor::kQuantization);
    std::vector<float> scales = scaling.get<float>(quantization::kScales);
    std::vector<int64_t> zero_points = scaling.get<int64_t>(quantization::kZeroPoints);
    switch (below(8)) {
      case 0:
        return set_channels(scaling, below(5));
      case 1:
        scaling.numbers[quantization::kAxis] = integer_near(0);
        return;
      case 2:
        scaling = pick(tensors()).table(tensor::kQuantization);
        return;
      case 3:
      case 4:
        pick(zero_points) = one_in(16) ? INT64_MIN : integer_near(0);
        break;
      case 5:
        pick(scales) = pick(kEdgeFloats);
        break;
      default:
        pick(scales) = std::ldexp(pick(scales), below(81) - 40);
    }
    scaling.set(quantization::kScales, scales);
    scaling.set(quantization::kZeroPoints, zero_points);
  }

  void change_operands() {
    const bool of_graph = one_in(4);
    Record& owner = of_graph ? *graph_ : pick(operators());
    static_assert(+graph::kInputs == +op::kInputs && +graph::kOutputs == +op::kOutputs);
    const int field = one_in(of_graph ? 2 : 4) ? op::kOutputs : op::kInputs;
    Indices operands = owner.get<int32_t>(field);
    const int32_t index = below(tensors().size() + 2) - 1;
    one_in(2) ? void(pick(operands) = index) : rearrange(operands, index);
    owner.set(field, operands);
  }

  void change_operator_code() {
    const OperatorId id = all_operators()[below(all_operators().size())].id;
    Record code;
    code.numbers[code::kNumber] = id.code;
    if (const char* name = id.custom_name)
      code.set(code::kCustomName, std::vector<char>(name, name + std::strlen(name)));
    pick(operators()).numbers[op::kCode] = append(model_.lists[model::kCodes], code);
  }

  // What was checked at load now comes from data, or the other way round.
  void swap_constant_and_input() {
    Indices inputs = graph_->get<int32_t>(graph::kInputs);
    const int32_t index = below(tensors().size());
    Record& tensor = at(tensors(), index);
    const auto listed = std::find(inputs.begin(), inputs.end(), index);
    if (listed == inputs.end()) {
      inputs.push_back(index);
    } else {
      inputs.erase(listed);
      tensor.numbers[tensor::kIsVariable] = one_in(4) ? 1 : 0;
      tensor.numbers[tensor::kBuffer] = append(buffers(), Record());
      data_of(tensor) = {static_cast<uint8_t>(below(4)), 0, 0, 0};
      fit_data(tensor);
    }
    graph_->set(graph::kInputs, inputs);
  }

  // Feeds a new copy of an operator from some result, and makes its own results outputs.
  void repeat_operator() {
    Record op = pick(operators());
    Indices inputs = op.get<int32_t>(op::kInputs);
    Indices results = pick(operators()).get<int32_t>(op::kOutputs);
    first(inputs) = pick(results);
    Indices outputs = op.get<int32_t>(op::kOutputs);
    for (int32_t& output : outputs) output = append(tensors(), at(tensors(), output));
    op.set(op::kInputs, inputs);
    op.set(op::kOutputs, outputs);
    operators().push_back(op);
    Indices ends = one_in(2) ? graph_->get<int32_t>(graph::kOutputs) : Indices();
    ends.insert(ends.end(), outputs.begin(), outputs.end());
    graph_->set(graph::kOutputs, ends);
  }

  // --- Their parts

  Indices changed_shape(Indices shape) {
    if (one_in(3)) {
      rearrange(shape, below(4));
    } else {
      int32_t& dim = pick(shape);
      dim = integer_near(dim);
    }
    return shape;
  }

  void change_element(std::vector<uint8_t>& bytes, size_t width, bool is_float = false) {
    if (bytes.size() < width) return;
    uint8_t* const element = &bytes[below(bytes.size() / width) * width];
    int64_t value = 0;
    std::memcpy(&value, element, width);
    value = is_float ? bits_of(pick(kEdgeFloats)) : integer_near(static_cast<int32_t>(value));
    if (width == 8 && one_in(8)) value = one_in(2) ? INT64_MIN : INT64_MAX;
    std::memcpy(element, &value, width);
  }

  template <class T>
  void rearrange(std::vector<T>& list, T fresh) {
    const int kind = list.empty() ? 0 : below(4);
    if (kind == 1) fresh = pick(list);
    if (kind <= 1) list.insert(list.begin() + below(list.size() + 1), std::move(fresh));
    if (kind == 2) list.erase(list.begin() + below(list.size()));
    if (kind == 3) std::swap(first(list), pick(list));
  }

  // Repeats or cuts a constant's bytes, to suit its shape and type.
  void fit_data(Record& tensor) {
    double size = type_bits(type_of(tensor)) / 8.0;
    for (const int32_t dim : tensor.get<int32_t>(tensor::kShape)) size *= dim;
    if (!(size >= 0 && size <= kMostConstantBytes) || data_of(tensor).empty()) return;
    repeat_to(data_of(tensor), static_cast<size_t>(std::ceil(size)));
  }

  static void set_channels(Record& scaling, size_t count) {
    std::vector<float> scales = scaling.get<float>(quantization::kScales);
    std::vector<int64_t> zero_points = scaling.get<int64_t>(quantization::kZeroPoints);
    if (scales.empty()) scales = {0.5F};
    repeat_to(scales, count);
    repeat_to(zero_points, count);
    scaling.set(quantization::kScales, scales);
    scaling.set(quantization::kZeroPoints, zero_points);
  }

  template <class T>
  static void repeat_to(std::vector<T>& values, size_t count) {
    const size_t period = values.size();
    values.resize(count);
    for (size_t i = period; i < count; ++i) values[i] = values[i - period];
  }

  std::vector<Record>& tensors() { return graph_->lists[graph::kTensors]; }
  std::vector<Record>& operators() { return graph_->lists[graph::kOperators]; }
  std::vector<Record>& buffers() { return model_.lists[model::kBuffers]; }
  std::vector<uint8_t>& data_of(const Record& tensor) {
    return at(buffers(), tensor.number(tensor::kBuffer)).arrays[buffer::kData].bytes;
  }
  static Type type_of(const Record& tensor) {
    return static_cast<Type>(tensor.number(tensor::kType));
  }
  static int32_t bits_of(float value) { return load_unaligned<int32_t>(&value); }

  // --- Draws. An empty list gets an element, and an index wraps around.

  int32_t below(size_t end) { return end != 0 ? static_cast<int32_t>(random_() % end) : 0; }
  bool one_in(int chances) { return below(chances) == 0; }

  int32_t integer_near(int32_t value) {
    switch (below(4)) {
      case 0:
        return static_cast<int32_t>(int64_t{value} + below(5) - 2);
      case 1:
        return below(one_in(2) ? 4 : 40);
      default:
        return pick(kEdgeIntegers);
    }
  }

  template <class T>
  static T& at(std::vector<T>& list, int32_t index) {
    if (list.empty()) list.emplace_back();
    return list[static_cast<uint32_t>(index) % list.size()];
  }
  template <class T>
  static T& first(std::vector<T>& list) {
    return at(list, 0);
  }
  template <class T>
  T& pick(std::vector<T>& list) {
    return at(list, below(list.size()));
  }
  template <class T, size_t kCount>
  T pick(const T (&choices)[kCount]) {
    return choices[below(kCount)];
  }

  Record model_;
  Record* graph_ = nullptr;  // The subgraph that is being changed.
  std::mt19937 random_;
};

}  // namespace

std::vector<uint8_t> mutate_model(Span<const uint8_t> model, unsigned seed) {
  return Mutator(model, seed).mutate();
}

std::vector<uint8_t> graft_model(Span<const uint8_t> model, Span<const uint8_t> donor,
                                 unsigned seed) {
  return Mutator(model, seed).graft(take_apart(donor));
}

}  // namespace midge::fuzz
