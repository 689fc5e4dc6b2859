// CIRCULAR_BUFFER, which keeps the last few inputs of a streaming convolution.
//
// It gives that convolution a stride in time by ending all but every n-th invocation on the spot.
// An output of the model that is not reached then keeps its last value, or else its zero point.
// In TFLM that holds only if no other tensor shares its memory.
#include "midge/kernels/control/control_flow.h"
#include "midge/kernels/signal/streaming.h"
#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/model/flexbuffer.h"
#include "midge/ops/common/prepare.h"

namespace midge {
namespace {

// What the buffers of one signature share.
struct Exits {
  bool any;
  uint32_t last_jump;  // Until it lands, each jump's target is the jump before it, or 0.
  int32_t guessed;     // Periods that were guessed since one was guessed to be 1.
};

Exits& exits_of(Loader& loader) { return *loader.at<Exits>(loader.sequel().record); }

// Moves a result to state, where it outlasts the invocations that do not compute it. A folded one
// goes there too, since the interpreter and the compiler do not fold the same layers.
Status hold(Node& node, Operand result) {
  const bool is_computed = result.memory().is_buffer() || result.is_constant();
  if (!is_computed || result.is_bounded()) return Status::kOk;
  const Memory held = node.state(result.memory().bytes, zero_pattern(result));
  MIDGE_TRY(node.emit_copy(result, held));
  Graph::record_of(result).data = held.ref;
  return Status::kOk;
}

Status hold_model_outputs(Node& node) {
  const Graph& graph = node.graph();
  for (int i = 0; i < node.output_count(); ++i) {
    for (int j = 0; j < graph.output_count(); ++j) {
      if (node.output(i).index() == graph.output(j).index()) MIDGE_TRY(hold(node, node.output(i)));
    }
  }
  return Status::kOk;
}

Status land_exits(Node& node) {
  Loader& loader = node.loader();
  loader.move_to({node.graph().index(), -1});
  MIDGE_TRY(node.emit<Label>({}));
  for (uint32_t jump = exits_of(loader).last_jump; jump != 0;) {
    auto* params = static_cast<Jump::Params*>(loader.at<Step>({Region::kTable, jump})->params());
    jump = params->target;
    params->target = loader.last_step().offset();
  }
  return Status::kOk;
}

Status follow_layer(Node& node) {
  Loader& loader = node.loader();
  const bool is_last = loader.position().layer == node.graph().stored().operator_count() - 1;
  if (exits_of(loader).any) {
    MIDGE_TRY(hold_model_outputs(node));
    if (is_last) MIDGE_TRY(land_exits(node));
  }
  if (is_last) loader.sequel() = {};
  return Status::kOk;
}

Status follow_later_layers(Loader& loader) {
  // This may displace an ethos-u layer's sequel, which is safe: see ethos_u_area.h.
  if (loader.sequel().function == &follow_layer) return Status::kOk;
  const Ref record = loader.keep(sizeof(Exits));
  MIDGE_TRY(loader.memory_status());
  loader.sequel() = {&follow_layer, record};
  exits_of(loader) = {};
  return Status::kOk;
}

// A quirk of TFLM: for a file that gives no period, it takes one from the buffer's shape.
int32_t guess_period(const Shape& shape, int32_t& guessed) {
  ++guessed;
  const bool ends_network = shape[1] == 5 || shape[1] == 13 || shape[1] == 25 ||
                            (guessed == 5 && shape[2] == 2 && shape[3] == 96);
  if (ends_network) guessed = 0;
  return ends_network ? 1 : 2;
}

Status emit_exit(Node& node, int32_t period, Exits& exits) {
  const Memory due = node.scratch(1);
  MIDGE_TRY(node.emit<CountPeriod>({period}, due, node.state(sizeof(int32_t))));
  MIDGE_TRY(node.emit<Jump>({exits.last_jump, false}, due));
  exits.any = true;
  exits.last_jump = node.loader().last_step().offset();
  return Status::kOk;
}

// The output is the buffer itself. Only the file can say how many inputs it holds.
Status define_buffer(Node& node, Operand input, Operand buffer) {
  Shape stored;
  MIDGE_TRY(node.graph().stored_shape(buffer, stored));
  MIDGE_REQUIRE(stored.rank() == 4 && stored[1] > 0, node.bad_shape(buffer));
  const Shape shape = Shape::of(input.dim(0), stored[1], input.dim(2), input.dim(3));
  if (!buffer.memory().ref) {  // An earlier layer may have read it as a variable.
    MIDGE_TRY(node.graph().set_shape(buffer, shape));
    Graph::record_of(buffer).data = node.state(buffer.memory().bytes, zero_pattern(buffer)).ref;
  }
  MIDGE_TRY(node.loader().memory_status());
  return buffer.is_state() && buffer.shape() == shape ? Status::kOk : node.bad_shape(buffer);
}

}  // namespace

template <class>
Status prepare_circular_buffer(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const Operand buffer = node.output(0);
  MIDGE_TRY(node.expect_type(Type::kInt8, input, buffer));
  MIDGE_TRY(node.expect_rank(input, 4));
  MIDGE_REQUIRE(input.dim(1) == 1, node.bad_shape(input));
  MIDGE_TRY(define_buffer(node, input, buffer));
  const int32_t count = input.dim(2) * input.dim(3);
  MIDGE_TRY(node.emit<KeepLatest>({input.dim(0), buffer.dim(1) * count, count}, input, buffer));

  MIDGE_TRY(follow_later_layers(node.loader()));
  Exits& exits = exits_of(node.loader());
  const int32_t given = CustomOptions(node.custom_options()).integer("cycles_max");
  const int32_t period = given > 0 ? given : guess_period(buffer.shape(), exits.guessed);
  return period > 1 ? emit_exit(node, period, exits) : Status::kOk;
}

}  // namespace midge

#define MIDGE_THIS_IS_circular_buffer 1
#include "midge/ops/common/instantiate.inc"
