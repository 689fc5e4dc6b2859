#include "midge/ops/bounded/bounded_layer.h"

#include <float.h>

#include "midge/kernels/movement/rows.h"
#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/ops/movement/movement.h"

namespace midge {
namespace {

float float_for(Filling filling) {
  switch (filling) {
    case Filling::kZero:
      return 0;
    case Filling::kLowest:
      return -FLT_MAX;
    case Filling::kHighest:
      return FLT_MAX;
    case Filling::kBelowAll:
      return lowest<float>();
    case Filling::kAboveAll:
      return highest<float>();
    default:
      return 1;
  }
}

// The bits of the element, for float32, booleans and integers. The operators refuse other types.
int64_t element_for(Filling filling, Operand tensor) {
  const Type type = tensor.type();
  if (type == Type::kFloat32) {
    const float value = float_for(filling);
    return load_unaligned<uint32_t>(&value);
  }
  const int bits = clamp(type_bits(type), 8, 64);
  const bool is_unsigned = type == Type::kUint8 || type == Type::kBool;
  const int64_t most = type == Type::kBool ? 1 : is_unsigned ? UINT8_MAX : INT64_MAX >> (64 - bits);
  const int64_t least = is_unsigned ? 0 : ~most;
  switch (filling) {
    case Filling::kZero:
      return bits <= 16 ? tensor.zero_point() : 0;
    case Filling::kOne:
      return 1;
    case Filling::kLowest:
    case Filling::kBelowAll:
      return least;
    case Filling::kNotZero:
      return tensor.zero_point() == most ? least : most;
    default:
      return most;
  }
}

// Where the row axis of a layer's result is in an input, which may lack it.
int axis_in(Operand input, bool broadcasts, int axis, int rank) {
  return broadcasts ? axis - (rank - input.rank()) : axis;
}

int32_t size_of(Operand input, int axis) { return axis >= 0 ? input.dim(axis) : 1; }

}  // namespace

TensorRecord* Disguises::add(Operand tensor) {
  TensorRecord* const record = &Graph::record_of(tensor);
  for (int i = 0; i < count_; ++i) {
    if (places_[i] == record) return record;
  }
  if (count_ == kMost) return nullptr;
  originals_[count_] = *record;
  places_[count_++] = record;
  return record;
}

void Disguises::remove_all() {
  for (; count_ > 0; --count_) *places_[count_ - 1] = originals_[count_ - 1];
}

Status BoundedLayer::refuse() const {
  for (int i = 0; i < node_.input_count(); ++i) {
    if (node_.input(i).is_bounded()) return node_.variable_shape(node_.input(i));
  }
  return node_.variable_shape(node_.output(0));
}

Rows BoundedLayer::rows_of(Operand tensor, int axis) const {
  const bool varies = tensor.is_bounded() && tensor.row_axis() == axis;
  return {varies ? tensor.extent() : Memory(), forecast_dim(node_, tensor, axis), axis};
}

Status BoundedLayer::read_rows(Operand sizes, int32_t position, int32_t first, int32_t times,
                               Rows& rows) {
  rows.count = node_.scratch(sizeof(int32_t));
  const int32_t most = kMaxBytes / greater<int32_t>(times, 1);
  return node_.emit<ReadRows>({position, first, most, times, 1, bytes_per_element(sizes)}, sizes,
                              rows.count);
}

Status BoundedLayer::expect(Rows rows, RowRelation relation, Rows other) {
  if (rows.count.ref == other.count.ref) return node_.loader().memory_status();
  return node_.emit<CompareRows>({other.forecast.when_full, relation}, rows.count, other.count);
}

Status BoundedLayer::disguise(Operand input, TensorRecord*& record) {
  record = disguises_.add(input);
  if (record == nullptr) return node_.variable_shape(input);
  record->bound = Bound::kExact;
  record->holding = Holding::kOwn;
  return Status::kOk;
}

Status BoundedLayer::narrow(Operand input, int32_t rows) {
  Shape shape = input.shape();
  const int axis = input.row_axis();
  MIDGE_REQUIRE(rows <= shape[axis], node_.bad_shape(input));
  TensorRecord* record = nullptr;
  MIDGE_TRY(disguise(input, record));
  if (rows == shape[axis]) return Status::kOk;
  shape[axis] = rows;
  return node_.graph().set_shape(input, shape);
}

Status BoundedLayer::fix(Operand input, int32_t rows) {
  MIDGE_TRY(expect(rows_of(input), RowRelation::kEqual, {{}, {rows, rows}, 0}));
  return narrow(input, rows);
}

Status BoundedLayer::fill_after(Operand input, Rows rows, Filling filling) {
  const int64_t element = element_for(filling, input);
  const Memory values = input;
  TensorRecord* record = nullptr;
  MIDGE_TRY(disguise(input, record));
  if (element == 0 || !rows.count.ref) return Status::kOk;  // Zeros are there already.
  record->data = node_.scratch(values.bytes).ref;
  const uint8_t bytes = bytes_per_element(input);
  MIDGE_REQUIRE(bytes <= sizeof(element), node_.bad_type(input));
  return node_.emit<KeepRows>(
      {element, 0, input.dim(rows.axis), bytes_after_axis(input, rows.axis), 0, bytes}, values,
      rows.count, input);
}

Status BoundedLayer::assume_sizes(Operand input, int32_t position, int32_t value,
                                  int32_t varying_count) {
  if (input.is_constant() && position < 0) return Status::kOk;
  MIDGE_TRY(expect_indices(node_, input));
  int uses = 0;
  for (int i = 0; i < node_.input_count(); ++i)
    uses += node_.input(i).index() == input.index() ? 1 : 0;
  MIDGE_REQUIRE(input.count() <= kMostSizes && uses == 1, node_.bad_shape(input));

  const Sizes sizes(node_, input);
  int32_t values[kMostSizes];
  uint32_t checked = 0;
  for (int32_t i = 0; i < input.count(); ++i) {
    const bool varies = position >= 0 && i >= position && i < position + varying_count;
    MIDGE_REQUIRE(varies || !sizes.are_known() || sizes[i].is_fixed(), refuse());
    values[i] = varies ? value : sizes.are_known() ? sizes[i].when_full : 0;
    if (!varies) checked |= 1U << i;
  }
  const Memory planned = {keep_integers(node_, input, values), input.memory().bytes};
  if (checked != 0 && !input.is_constant())
    MIDGE_TRY(node_.emit<ExpectSizes>({checked, bytes_per_element(input)}, input, planned));
  TensorRecord* record = nullptr;
  MIDGE_TRY(disguise(input, record));
  record->data = planned.ref;
  return node_.loader().memory_status();
}

Status BoundedLayer::agree(int inputs, bool broadcasts, Rows& rows) {
  int rank = 0;
  for (int i = 0; i < inputs; ++i) rank = greater(rank, node_.input(i).rank());
  int axis = -1;
  for (int i = 0; i < inputs; ++i) {
    const Operand input = node_.input(i);
    if (!input.is_bounded()) continue;
    const int own = input.row_axis() - axis_in(input, broadcasts, 0, rank);
    MIDGE_REQUIRE(axis < 0 || axis == own, refuse());
    axis = own;
  }

  // The others follow a fixed number of rows if there is one, and else the least room.
  Operand leader;
  int32_t best = INT32_MAX;
  for (int i = 0; i < inputs; ++i) {
    const Operand input = node_.input(i);
    const int32_t size = size_of(input, axis_in(input, broadcasts, axis, rank));
    const bool may_repeat = broadcasts && size == 1;
    const int32_t order =
        input.is_bounded() ? (may_repeat ? INT32_MAX - 1 : size) : (may_repeat ? INT32_MAX : -1);
    if (order < best) leader = input;
    best = lesser(best, order);
  }
  rows = rows_of(leader, axis_in(leader, broadcasts, axis, rank));
  const int32_t room = leader.dim(rows.axis);
  rows.axis = axis;

  for (int i = 0; i < inputs; ++i) {
    const Operand input = node_.input(i);
    if (!input.is_bounded()) continue;
    const int32_t size = input.dim(input.row_axis());
    const bool repeats = broadcasts && size == 1 && room != 1;
    MIDGE_TRY(
        expect(rows_of(input), repeats ? RowRelation::kEqualOrOne : RowRelation::kEqual, rows));
    if (size != room && !repeats) MIDGE_TRY(narrow(input, room));
  }
  return Status::kOk;
}

Memory BoundedLayer::take(Operand output) {
  const Memory memory = output;
  TensorRecord& record = Graph::record_of(output);
  record.data = Ref();
  record.holding = Holding::kOwn;
  record.bound = Bound::kExact;
  return memory;
}

// Whether the output is all the bytes of an input that has these rows, with its count after them.
bool BoundedLayer::shares_count(Operand output, Rows rows) const {
  for (int i = 0; i < node_.input_count(); ++i) {
    const Operand input = node_.input(i);
    if (input.extent().ref == rows.count.ref && input.memory().ref == output.memory().ref &&
        input.memory().bytes == output.memory().bytes) {
      return true;
    }
  }
  return false;
}

Status BoundedLayer::finish(Operand output, Rows rows) {
  disguises_.remove_all();
  if (!rows.count.ref) return Status::kOk;
  Shape shape = output.shape();
  MIDGE_REQUIRE(rows.axis >= 0 && rows.axis < shape.rank() && shape.product(0, rows.axis) == 1,
                refuse());
  MIDGE_REQUIRE(bytes_per_element(output) != 0, node_.bad_type(output));
  TensorRecord& record = Graph::record_of(output);
  const int32_t room = shape[rows.axis];
  const int32_t capacity = lesser(rows.forecast.most(), room);
  const bool is_fixed = rows.forecast.is_fixed() || capacity == 0;
  if (capacity == room && is_fixed) {
    record.bound = Bound::kExact;
    return expect(rows, RowRelation::kEqual, {{}, {room, room}, 0});
  }
  if (capacity == room && shares_count(output, rows)) {
    record.bound = bound_along(rows.axis);
    return Status::kOk;
  }

  const Memory computed = take(output);
  shape[rows.axis] = capacity;
  MIDGE_TRY(is_fixed ? node_.define(output, shape) : node_.define_bounded(output, shape));
  KeepRows::Params params = {0, capacity, capacity, bytes_after_axis(output, rows.axis), 0, 1};
  Memory whole = output;
  if (!is_fixed) {
    record.bound = bound_along(rows.axis);
    note_rows(node_, output, rows.forecast);
    params.least = 0;
    params.count_offset = row_count_offset(whole.bytes);
    whole.bytes = params.count_offset + sizeof(int32_t);
  }
  return node_.emit<KeepRows>(params, computed, rows.count, whole);
}

Status BoundedLayer::prepare_and_finish(Rows rows) {
  MIDGE_TRY(prepare());
  for (int i = 0; i < node_.output_count(); ++i) MIDGE_TRY(finish(node_.output(i), rows));
  return Status::kOk;
}

}  // namespace midge
