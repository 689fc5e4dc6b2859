// Resource variables. A handle is resolved by the load, and a variable takes its type and shape
// from the first operator that reads or assigns it.
#include "midge/loader/graph.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/shared_record.h"
#include "midge/ops/control/lending.h"
#include "midge/ops/conv/late_table.h"

namespace midge {
namespace {

SharedRecord& handle_of(Node& node) {
  return *node.loader().at<SharedRecord>(Graph::record_of(node.input(0)).data);
}

TensorRecord& variable_of(Node& node) { return handle_of(node).value; }

// Gives the variable's memory, which has to suit `value`.
Status find_state(Node& node, Operand value, Memory& state) {
  TensorRecord& variable = variable_of(node);
  const uint32_t bytes = value.memory().bytes;
  if (!variable.data) {
    variable = Graph::record_of(value);
    variable.data = node.loader().add_state(bytes, zero_pattern(value), handle_of(node).name).ref;
  }
  MIDGE_REQUIRE(variable.type == value.type() && !is_handle(value.type()), node.bad_type(value));
  state = {variable.data, bytes};
  return Status::kOk;
}

Shape shape_of(Node& node, const TensorRecord& variable) {
  Shape shape;
  for (int axis = 0; axis < variable.rank; ++axis) {
    shape.append(load_unaligned<int32_t>(node.loader().at<const void>(variable.shape), axis));
  }
  return shape;
}

}  // namespace

template <class>
Status prepare_var_handle(Node& node) {
  MIDGE_TRY(node.expect_operands(0, 0, 1));
  MIDGE_TRY(node.expect_type(Type::kResource, node.output(0)));
  MIDGE_REQUIRE(!node.output(0).memory().ref,
                node.loader().fail(Problem::kRewrittenTensor, node.output(0).index()));
  Graph::record_of(node.output(0)).data = variable_named(node.loader(), node.options());
  return Status::kOk;
}

template <class>
Status prepare_read_variable(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  MIDGE_TRY(node.expect_type(Type::kResource, node.input(0)));
  const Operand output = node.output(0);
  Shape shape = shape_of(node, variable_of(node));
  if (!variable_of(node).data) MIDGE_TRY(node.graph().stored_shape(output, shape));
  MIDGE_TRY(node.give_shape(output, shape));
  Memory state;
  MIDGE_TRY(find_state(node, output, state));
  allow_late_tables(node);
  node.loader().lender() = &kLender;
  return kLender.define_view(node, output, state);
}

template <class>
Status prepare_assign_variable(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 0));
  MIDGE_TRY(node.expect_type(Type::kResource, node.input(0)));
  const Operand value = node.input(1);
  Memory state;
  MIDGE_TRY(find_state(node, value, state));
  MIDGE_REQUIRE(shape_of(node, variable_of(node)) == value.shape(), node.variable_shape(value));
  return value.memory().ref == state.ref ? Status::kOk : node.emit_copy(value, state);
}

}  // namespace midge

#define MIDGE_THIS_IS_variables 1
#include "midge/ops/common/instantiate.inc"
