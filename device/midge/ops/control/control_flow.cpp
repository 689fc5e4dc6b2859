// IF, WHILE, CALL_ONCE and STABLEHLO_COMPOSITE, which inline the subgraphs that they call.
#include "midge/kernels/control/control_flow.h"

#include "midge/loader/graph.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/shared_record.h"
#include "midge/ops/control/list_hooks.h"

namespace midge {
namespace {

Status emit_jump(Node& node, Memory condition, bool when, Ref& jump) {
  MIDGE_TRY(node.emit<Jump>({0, when}, condition));
  jump = node.loader().last_step();
  return Status::kOk;
}

// Makes an earlier jump land here.
Status land(Node& node, Ref jump) {
  MIDGE_TRY(node.emit<Label>({}));
  if (auto* step = node.loader().at<Step>(jump)) {
    static_cast<Jump::Params*>(step->params())->target = node.loader().last_step().offset();
  }
  return Status::kOk;
}

Status expect_condition(Node& node, Operand condition) {
  MIDGE_TRY(node.expect_type(Type::kBool, condition));
  return condition.count() == 1 ? Status::kOk : node.bad_shape(condition);
}

Status open(Node& node, Graph& graph, int32_t subgraph, int inputs, int outputs) {
  Loader& loader = node.loader();
  MIDGE_TRY(graph.open(subgraph, &node.graph()));
  MIDGE_REQUIRE(graph.input_count() == inputs,
                loader.fail(Problem::kInputCount, -1, graph.input_count(), inputs));
  MIDGE_REQUIRE(graph.output_count() == outputs,
                loader.fail(Problem::kOutputCount, -1, graph.output_count(), outputs));
  return Status::kOk;
}

// Inlines a subgraph that takes the node's inputs from `first_input` on.
Status call(Node& node, Graph& graph, int32_t subgraph, int first_input) {
  MIDGE_TRY(open(node, graph, subgraph, node.input_count() - first_input, node.output_count()));
  for (int i = 0; i < graph.input_count(); ++i) {
    MIDGE_TRY(graph.pass_input(i, node.input(first_input + i)));
  }
  return graph.lower();
}

// The same, with the subgraph's results as the node's outputs.
Status call_in_place(Node& node, int32_t subgraph, int first_input) {
  Graph graph(node.loader());
  MIDGE_TRY(call(node, graph, subgraph, first_input));
  for (int i = 0; i < node.output_count(); ++i) {
    const Operand result = graph.output(i);
    Graph::adopt_item_type(node.output(i), result);
    MIDGE_TRY(node.expect_type(result.type(), node.output(i)));
    MIDGE_TRY(is_handle(result.type()) ? node.graph().alias(node.output(i), result)
                                       : node.define_view(node.output(i), result.shape(), result));
  }
  return Status::kOk;
}

// Defines an output that steps in several places write, with the type and shape of `like`.
Status define_merged(Node& node, Operand output, Operand like) {
  MIDGE_TRY(node.define(output, like.shape()));
  node.loader().buffers().pin(output);
  return Status::kOk;
}

Status expect_mergeable(Node& node, Operand value, Operand output) {
  MIDGE_TRY(node.expect_type(value.type(), output));
  return value.shape() == output.shape() ? Status::kOk : node.variable_shape(output);
}

Status lower_branch(Node& node, int32_t subgraph, bool is_first) {
  Graph branch(node.loader());
  MIDGE_TRY(call(node, branch, subgraph, 1));
  for (int i = 0; i < node.output_count(); ++i) {
    if (const ListHooks* lists = list_hooks_of(node, branch.output(i)))
      MIDGE_TRY(lists->settle(node, branch.output(i), node.output(i)));
    Graph::adopt_item_type(node.output(i), branch.output(i));
    if (is_first) MIDGE_TRY(define_merged(node, node.output(i), branch.output(i)));
    MIDGE_TRY(expect_mergeable(node, branch.output(i), node.output(i)));
    MIDGE_TRY(node.emit_copy(branch.output(i), node.output(i)));
  }
  return Status::kOk;
}

// The node's outputs are the loop's variables.
class Loop {
 public:
  explicit Loop(Node& node) : node_(node), count_(node.input_count()), graph_(node.loader()) {}

  Status lower(int32_t condition, int32_t body) {
    MIDGE_TRY(open(node_, graph_, body, count_, count_));
    MIDGE_TRY(start_variables());
    const Memory turns_left = node_.scratch(sizeof(uint32_t));
    MIDGE_TRY(
        node_.emit<Store<uint32_t>>({node_.loader().request().options.loop_limit}, turns_left));
    if (const ListHooks* lists = list_hooks(false)) MIDGE_TRY(lists->enter_loop(node_));

    MIDGE_TRY(node_.emit<Label>({}));
    const Ref top = node_.loader().last_step();
    MIDGE_TRY(lower_part(condition, 1));
    MIDGE_TRY(expect_condition(node_, graph_.output(0)));
    Ref exit;
    MIDGE_TRY(emit_jump(node_, graph_.output(0), false, exit));
    MIDGE_TRY(node_.emit<CountDown>({}, turns_left));
    MIDGE_TRY(lower_part(body, count_));
    if (const ListHooks* lists = list_hooks(true)) MIDGE_TRY(lists->leave_loop(node_, graph_));
    MIDGE_TRY(update_variables());
    MIDGE_TRY(node_.emit<Jump>({top.offset(), false}, Memory()));
    // These are all that the loop can reach from before it, and they must last through every turn.
    BufferList& buffers = node_.loader().buffers();
    buffers.touch(turns_left);
    for (int i = 0; i < count_; ++i) buffers.touch(node_.output(i));
    return land(node_, exit);
  }

 private:
  // What the body hands on untouched needs no copy, and stays constant if it was.
  bool is_invariant(int i) const {
    const bool passes = graph_.input(i).index() == graph_.output(i).index();
    return (passes && !node_.input(i).is_state()) || is_handle(node_.output(i).type());
  }

  // Null unless a variable, or one of the body's results if it has them yet, is a reserved list.
  const ListHooks* list_hooks(bool has_results) const {
    const ListHooks* found = nullptr;
    for (int i = 0; i < count_ && found == nullptr; ++i) {
      const bool is_result = has_results && is_reserved(graph_.output(i));
      found = list_hooks_of(node_, is_result ? graph_.output(i) : node_.output(i));
    }
    return found;
  }

  Status start_variables() {
    for (int i = 0; i < count_; ++i) {
      const Operand initial = node_.input(i);
      const Operand variable = node_.output(i);
      Graph::adopt_item_type(variable, initial);
      if (is_invariant(i)) {
        MIDGE_TRY(node_.graph().alias(variable, initial));
        continue;
      }
      MIDGE_TRY(define_merged(node_, variable, initial));
      MIDGE_TRY(expect_mergeable(node_, initial, variable));
      MIDGE_TRY(node_.emit_copy(initial, variable));
    }
    return Status::kOk;
  }

  Status lower_part(int32_t subgraph, int outputs) {
    MIDGE_TRY(open(node_, graph_, subgraph, count_, outputs));
    for (int i = 0; i < count_; ++i) MIDGE_TRY(graph_.pass_input(i, node_.output(i)));
    return graph_.lower();
  }

  bool lies_in_a_variable(Memory memory) const {
    const BufferList& buffers = node_.loader().buffers();
    for (int i = 0; i < count_ && memory.is_buffer(); ++i) {
      const Memory variable = node_.output(i);
      if (is_invariant(i) || !variable.is_buffer()) continue;
      if (buffers.place_of(memory).buffer == buffers.place_of(variable).buffer) return true;
    }
    return false;
  }

  Status update_variables() {
    // A result that is a view of a variable is set aside first, or an update could change it.
    for (int i = 0; i < count_; ++i) {
      const Operand result = graph_.output(i);
      if (is_invariant(i) || !lies_in_a_variable(result)) continue;
      const Memory aside = node_.scratch(result.memory().bytes);
      MIDGE_TRY(node_.emit_copy(result, aside));
      Graph::record_of(result).data = aside.ref;
    }
    const bool shares = node_.loader().shares_memory();
    for (int i = 0; i < count_; ++i) {
      if (is_invariant(i)) continue;
      const Operand result = graph_.output(i);
      const Operand variable = node_.output(i);
      MIDGE_REQUIRE(result.shape() == variable.shape(),
                    node_.loader().fail(Problem::kGrowingLoop, variable.index()));
      MIDGE_TRY(node_.expect_type(result.type(), variable));
      if (shares && node_.loader().buffers().compute_in_place(result, variable)) continue;
      MIDGE_TRY(node_.emit_copy(result, variable));
    }
    return Status::kOk;
  }

  Node& node_;
  int count_;
  Graph graph_;  // The condition and the body in turn.
};

Status expect_all_inputs(Node& node, int least) {
  const int count = greater(node.input_count(), least);
  return node.expect_operands(count, count, node.output_count());
}

}  // namespace

template <class>
Status prepare_if_else(Node& node) {
  enum Option { kThen, kElse };
  MIDGE_TRY(expect_all_inputs(node, 1));
  const Table options = node.options();
  const Operand condition = node.input(0);
  MIDGE_TRY(expect_condition(node, condition));
  if (condition.is_constant()) {
    return call_in_place(node, options.get<int32_t>(condition.integer(0) != 0 ? kThen : kElse), 1);
  }
  Ref to_else;
  Ref to_end;
  MIDGE_TRY(emit_jump(node, condition, false, to_else));
  MIDGE_TRY(lower_branch(node, options.get<int32_t>(kThen), true));
  MIDGE_TRY(emit_jump(node, Memory(), false, to_end));
  MIDGE_TRY(land(node, to_else));
  MIDGE_TRY(lower_branch(node, options.get<int32_t>(kElse), false));
  return land(node, to_end);
}

template <class>
Status prepare_while_loop(Node& node) {
  enum Option { kCondition, kBody };
  MIDGE_TRY(node.expect_operands(node.input_count(), node.input_count(), node.input_count()));
  const Table options = node.options();
  return Loop(node).lower(options.get<int32_t>(kCondition), options.get<int32_t>(kBody));
}

// Its flag is state like any other, so a reset makes the subgraph run again.
template <class>
Status prepare_call_once(Node& node) {
  MIDGE_TRY(node.expect_operands(0, 0, 0));
  const auto subgraph = node.options().get<int32_t>(0);
  Graph graph(node.loader());
  MIDGE_TRY(open(node, graph, subgraph, 0, 0));
  const Ref record = shared_record(node.loader(), "", "", subgraph);
  MIDGE_TRY(node.loader().memory_status());
  Ref& flag = node.loader().at<SharedRecord>(record)->value.data;
  if (!flag) flag = node.state(1).ref;

  const Memory has_run = {flag, 1};
  Ref skip;
  MIDGE_TRY(emit_jump(node, has_run, true, skip));
  MIDGE_TRY(graph.lower());
  MIDGE_TRY(node.emit<Store<uint8_t>>({1}, has_run));
  return land(node, skip);
}

template <class>
Status prepare_stablehlo_composite(Node& node) {
  constexpr int kDecomposition = 1;
  MIDGE_TRY(expect_all_inputs(node, 0));
  return call_in_place(node, node.options().get<int32_t>(kDecomposition), 0);
}

}  // namespace midge

#define MIDGE_THIS_IS_control_flow 1
#include "midge/ops/common/instantiate.inc"
