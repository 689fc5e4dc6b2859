// RNN, UNIDIRECTIONAL_SEQUENCE_RNN and BIDIRECTIONAL_SEQUENCE_RNN.
#include "midge/ops/common/product.h"
#include "midge/ops/recurrent/recurrent.h"

namespace midge {
namespace {

// The operands of one pass are consecutive inputs, in this order.
enum Slot { kWeights, kRecurrentWeights, kBias, kState };

struct OptionFields {
  int activation;
  int asymmetric;
};

template <class Weight>
Status emit_pass(Node& node, const RecurrentPass& pass, int first, Operand aux_weights,
                 OptionFields fields) {
  using Math = FloatMath<Weight>;
  const Sequence& s = pass.sequence;
  CellParams<Math, 1> p = {};
  p.sequence = s;
  p.cells = s.output_size;
  MIDGE_TRY(read_nonlinearity(node, fields.activation, p.math.activation));
  p.math.asymmetric = node.options().flag(fields.asymmetric);

  const Operand matrices[] = {node.input(first + kWeights), aux_weights,
                              node.input(first + kRecurrentWeights)};
  const int32_t sizes[] = {s.input_size, s.aux_size, s.output_size};
  for (int feed = 0; feed < kFeedCount; ++feed) {
    if (feed == kAuxFeed && !pass.aux.present()) continue;
    MIDGE_TRY(expect_matrix(node, matrices[feed], TypeOf<Weight>::kValue, p.cells, sizes[feed]));
    MIDGE_TRY(read_weight_scale(node, matrices[feed], p.factors[0][feed]));
  }
  const Operand bias = node.input(first + kBias);
  const Operand state = node.input(first + kState);
  MIDGE_TRY(expect_vector(node, bias, Type::kFloat32, p.cells));
  MIDGE_TRY(expect_state(node, state, Type::kFloat32, s.batches, p.cells));
  const Memory scratch = node.scratch(p.scratch_bytes());
  return with_best_product<typename Math::Portable>(node, [&](auto tag) {
    return node.emit<Rnn<Math, typename decltype(tag)::Is>>(
        p, pass.input, pass.aux, matrices[kInputFeed], matrices[kAuxFeed], matrices[kHiddenFeed],
        bias, pass.output, state, scratch);
  });
}

template <class T>
Status prepare_one_pass(Node& node, bool time_major, OptionFields fields) {
  MIDGE_TRY(node.expect_operands(5, 5, 1));
  RecurrentPass pass;
  pass.sequence.output_size = node.input(1).dim(0);
  MIDGE_TRY(define_pass(node, time_major, pass));
  return emit_pass<FloatSchemeWeight<T>>(node, pass, 1, Operand(), fields);
}

}  // namespace

template <class T>
Status prepare_rnn(Node& node) {
  enum Option { kActivation, kAsymmetric };
  return prepare_one_pass<T>(node, true, {kActivation, kAsymmetric});
}

template <class T>
Status prepare_unidirectional_sequence_rnn(Node& node) {
  enum Option { kTimeMajor, kActivation, kAsymmetric };
  return prepare_one_pass<T>(node, node.options().flag(kTimeMajor), {kActivation, kAsymmetric});
}

template <class T>
Status prepare_bidirectional_sequence_rnn(Node& node) {
  enum Option { kTimeMajor, kActivation, kMerged, kAsymmetric };
  enum Input { kForward = 1, kBackward = 5, kAux = 9, kForwardAuxWeights, kBackwardAuxWeights };
  const Table options = node.options();
  const bool merged = options.flag(kMerged);
  MIDGE_TRY(node.expect_operands(kAux, kBackwardAuxWeights + 1, merged ? 1 : 2));
  RecurrentPass forward;
  RecurrentPass backward;
  forward.sequence.output_size = node.input(kForward).dim(0);
  backward.sequence.output_size = node.input(kBackward).dim(0);
  MIDGE_TRY(define_passes(node, options.flag(kTimeMajor), merged, node.input(kAux),
                          node.input(kForwardAuxWeights).present(), forward, backward));
  using Weight = FloatSchemeWeight<T>;
  const OptionFields fields = {kActivation, kAsymmetric};
  MIDGE_TRY(emit_pass<Weight>(node, forward, kForward, node.input(kForwardAuxWeights), fields));
  return emit_pass<Weight>(node, backward, kBackward, node.input(kBackwardAuxWeights), fields);
}

}  // namespace midge

#define MIDGE_THIS_IS_rnn 1
#include "midge/ops/common/instantiate.inc"
