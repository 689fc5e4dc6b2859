// TensorFlow's TensorList operators, with which a Keras LSTM or GRU keeps the sequences that its
// loop reads and writes. reserved_lists.h says what a list is here.
#include "midge/kernels/movement/gather.h"
#include "midge/kernels/movement/replace_item.h"
#include "midge/loader/graph.h"
#include "midge/ops/common/flex.h"
#include "midge/ops/control/reserved_lists.h"
#include "midge/ops/movement/movement.h"

namespace midge {
namespace {

// The operand is a size for each axis, or a single -1 if even the rank is open. It only ever adds
// to what the items themselves show, so one that depends on data counts as open too.
Status read_item_shape(Node& node, Operand sizes, ItemShape& item) {
  item.has_rank = sizes.is_constant() && sizes.rank() > 0;
  return item.has_rank ? node.read_integers(sizes, item.sizes) : Status::kOk;
}

Status settle_by_sizes(Node& node, Operand list, Operand sizes) {
  ItemShape item;
  MIDGE_TRY(read_item_shape(node, sizes, item));
  return settle_list(node, list, item);
}

Status expect_index(Node& node, Operand index, Operand list) {
  MIDGE_TRY(node.expect_type(Type::kInt32, index));
  MIDGE_REQUIRE(index.count() == 1, node.bad_shape(index));
  if (!index.is_constant()) return Status::kOk;
  const auto value = index.value<int32_t>(0);
  return is_index_below(value, list.dim(0)) ? Status::kOk : node.bad_value(index, value);
}

// Gives the node's output the type of the items in `list`.
Status declare_list_like(Node& node, Operand list) {
  MIDGE_TRY(node.expect_type(Type::kVariant, node.output(0)));
  Graph::adopt_item_type(node.output(0), list);
  return Status::kOk;
}

}  // namespace

template <class>
Status prepare_flex_tensor_list_reserve(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  MIDGE_TRY(node.expect_type(Type::kVariant, node.output(0)));
  const FlexAttributes attributes(node.custom_options());
  MIDGE_TRY(expect_intact(node, attributes));
  const Type type = attributes.type("element_dtype");
  MIDGE_REQUIRE(type_bits(type) != 0,
                node.unsupported("Its items are not numbers. Keep strings and lists of lists out "
                                 "of the model."));
  MIDGE_REQUIRE(node.input(1).is_constant(),
                node.unsupported("The list's length depends on the input's values, so its memory "
                                 "cannot be planned. Take the length from the input's shape, and "
                                 "mask the steps that are not wanted."));
  int32_t length = 0;
  MIDGE_TRY(read_integer(node, node.input(1), length));
  MIDGE_REQUIRE(length >= 0, node.bad_value(node.input(1), length));
  ItemShape item;
  MIDGE_TRY(read_item_shape(node, node.input(0), item));
  return reserve_list(node, node.output(0), type, length, item);
}

template <class>
Status prepare_flex_tensor_list_from_tensor(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand tensor = node.input(0);
  MIDGE_TRY(settle_by_sizes(node, tensor, node.input(1)));
  MIDGE_TRY(declare_list_like(node, tensor));
  return node.define_view(node.output(0), tensor.shape(), tensor);
}

template <class>
Status prepare_flex_tensor_list_stack(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand list = node.input(0);
  const FlexAttributes attributes(node.custom_options());
  MIDGE_TRY(expect_intact(node, attributes));
  MIDGE_TRY(settle_by_sizes(node, list, node.input(1)));
  const int32_t length = attributes.integer("num_elements", -1);
  MIDGE_REQUIRE(length == -1 || length == list.dim(0), node.bad_shape(list));
  MIDGE_TRY(node.expect_type(list.type(), node.output(0)));
  return node.define_view(node.output(0), list.shape(), list);
}

template <class>
Status prepare_flex_tensor_list_get_item(Node& node) {
  MIDGE_TRY(node.expect_operands(3, 3, 1));
  const Operand list = node.input(0);
  const Operand index = node.input(1);
  const Operand item = node.output(0);
  MIDGE_TRY(settle_by_sizes(node, list, node.input(2)));
  MIDGE_TRY(expect_index(node, index, list));
  MIDGE_TRY(node.expect_type(list.type(), item));
  Shape shape;
  append_dims(shape, list, 1);
  MIDGE_TRY(node.define(item, shape));
  if (item.count() == 0) return Status::kOk;
  const auto bytes = static_cast<int32_t>(item.memory().bytes);
  return node.emit<Gather>({1, 1, list.dim(0), 1, bytes, sizeof(int32_t)}, list, index, item);
}

template <class>
Status prepare_flex_tensor_list_set_item(Node& node) {
  MIDGE_TRY(node.expect_operands(3, 3, 1));
  const Operand list = node.input(0);
  const Operand index = node.input(1);
  const Operand item = node.input(2);
  const FlexAttributes attributes(node.custom_options());
  MIDGE_TRY(expect_intact(node, attributes));
  MIDGE_REQUIRE(length_of_list(node, list) > 0 || !attributes.flag("resize_if_index_out_of_bounds"),
                node.unsupported("The list grows as it is written, so its memory cannot be "
                                 "planned. Give the TensorArray its final size, and no "
                                 "dynamic_size."));
  MIDGE_TRY(settle_list(node, list, {true, item.shape()}));
  MIDGE_TRY(expect_index(node, index, list));
  MIDGE_TRY(node.expect_type(list.type(), item));
  MIDGE_TRY(declare_list_like(node, list));
  MIDGE_TRY(node.define(node.output(0), list.shape()));
  if (item.count() == 0) return Status::kOk;
  return node.emit<ReplaceItem>({list.dim(0), item.memory().bytes}, list, index, item,
                                node.output(0));
}

template <class>
Status prepare_flex_tensor_list_length(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  MIDGE_TRY(node.expect_type(Type::kInt32, node.output(0)));
  void* length = nullptr;
  MIDGE_TRY(node.define_constant(node.output(0), Shape(), length));
  *static_cast<int32_t*>(length) = length_of_list(node, node.input(0));
  return Status::kOk;
}

}  // namespace midge

#define MIDGE_THIS_IS_tensor_lists 1
#include "midge/ops/common/instantiate.inc"
