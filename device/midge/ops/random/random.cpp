// RANDOM_UNIFORM, RANDOM_STANDARD_NORMAL and MULTINOMIAL.
#include "midge/kernels/random/random.h"

#include "midge/loader/graph.h"
#include "midge/ops/common/shared_record.h"
#include "midge/ops/movement/movement.h"

namespace midge {
namespace {

// Tells a layer from all others in the model, by the tensor that it writes.
int32_t number_of_layer(const Node& node) {
  return static_cast<int32_t>(&Graph::record_of(node.output(0)) - node.loader().records_of(0));
}

Philox generator_of(const Node& node) {
  enum Option { kSeed, kSeed2 };
  // The file has 64 bits of each, and LiteRT keeps the lower 32 as a signed number.
  const auto seed = static_cast<int32_t>(node.options().get<int64_t>(kSeed));
  const auto seed2 = static_cast<int32_t>(node.options().get<int64_t>(kSeed2));
  // Without seeds LiteRT asks the operating system for some, and a chip has none to ask. Each such
  // layer gets a stream of its own, which no pair of seeds leads to, and the user supplies the
  // rest.
  if (seed == 0 && seed2 == 0) return {{0, 0}, {static_cast<uint32_t>(number_of_layer(node)), 1}};
  return {{Philox::low(seed), Philox::high(seed)}, {Philox::low(seed2), Philox::high(seed2)}};
}

// A layer has one sequence, from however many places its subgraph is called.
Memory state_of(Node& node) {
  Loader& loader = node.loader();
  const Ref record = shared_record(loader, "", "", INT32_MIN + number_of_layer(node));
  if (!record) return {};
  Ref& state = loader.at<SharedRecord>(record)->value.data;
  if (!state) state = loader.add_state(RandomState::kBytes, 0, kRandomOwner).ref;
  return {state, RandomState::kBytes};
}

template <class Distribution>
Status prepare_floats(Node& node) {
  node.forbid_folding();
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(Type::kFloat32, output));
  Shape shape;
  MIDGE_TRY(node.read_integers(node.input(0), shape));
  MIDGE_TRY(node.define(output, shape));
  return node.emit<RandomFloats<Distribution>>({generator_of(node), output.count()}, output,
                                               state_of(node));
}

template <class Index>
Status emit_multinomial(Node& node) {
  const Operand logits = node.input(0);
  const Operand output = node.output(0);
  const Memory sums = node.scratch(int64_t{sizeof(double)} * logits.dim(1));
  return node.emit<Multinomial<Index>>(
      {generator_of(node), logits.dim(0), logits.dim(1), output.dim(1)}, logits, output,
      state_of(node), sums);
}

}  // namespace

template <class>
Status prepare_random_uniform(Node& node) {
  return prepare_floats<UniformPair>(node);
}

template <class>
Status prepare_random_standard_normal(Node& node) {
  return prepare_floats<NormalPair>(node);
}

template <class T>
Status prepare_multinomial(Node& node) {
  node.forbid_folding();
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const Operand logits = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_rank(logits, 2));
  MIDGE_REQUIRE(logits.dim(1) > 0, node.bad_shape(logits));
  int32_t samples = 0;
  MIDGE_TRY(read_integer(node, node.input(1), samples));
  MIDGE_REQUIRE(samples >= 0, node.bad_value(node.input(1), samples));
  MIDGE_TRY(node.define(output, Shape::of(logits.dim(0), samples)));
  if (output.type() == Type::kInt32) return emit_multinomial<int32_t>(node);
  MIDGE_TRY(node.expect_type(Type::kInt64, output));
  return emit_multinomial<int64_t>(node);
}

}  // namespace midge

#define MIDGE_THIS_IS_random 1
#include "midge/ops/common/instantiate.inc"
