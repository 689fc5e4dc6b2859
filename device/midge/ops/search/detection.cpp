// Operators that pick the best: TOPK_V2, non-max suppression and SSD post-processing.
#include "midge/kernels/search/detection.h"

#include "midge/model/flexbuffer.h"
#include "midge/ops/bounded/follow_rows.h"
#include "midge/ops/common/prepare.h"

namespace midge {
namespace {

Status expect_scalar(Node& node, Operand operand, Type type) {
  MIDGE_TRY(node.expect_type(type, operand));
  return operand.count() == 1 ? Status::kOk : node.bad_shape(operand);
}

// Version 5 adds a sigma to the inputs and the kept scores to the outputs.
Status prepare_suppression(Node& node, bool is_soft) {
  const int inputs = is_soft ? 6 : 5;
  MIDGE_TRY(node.expect_operands(inputs, inputs, is_soft ? 3 : 2));
  const Operand boxes = node.input(0);
  const Operand scores = node.input(1);
  const Operand wanted = node.input(2);
  const Operand kept = node.output(0);
  const Operand kept_scores = is_soft ? node.output(1) : Operand();
  const Operand kept_count = node.output(is_soft ? 2 : 1);
  MIDGE_TRY(node.expect_type(Type::kFloat32, boxes, scores, kept_scores));
  MIDGE_TRY(node.expect_type(Type::kInt32, kept, kept_count));
  MIDGE_TRY(expect_scalar(node, wanted, Type::kInt32));
  for (int i = 3; i < inputs; ++i) MIDGE_TRY(expect_scalar(node, node.input(i), Type::kFloat32));
  const int32_t count = scores.count();
  MIDGE_REQUIRE(boxes.shape() == Shape::of(count, 4), node.bad_shape(boxes));

  // As in LiteRT, the results have as many places as are wanted. If that number comes from data,
  // the number of boxes bounds it.
  const int32_t most = wanted.is_constant() ? wanted.value<int32_t>(0) : count;
  MIDGE_REQUIRE(most >= 0, node.bad_value(wanted, most));
  const int lists = node.output_count() - 1;
  for (int i = 0; i < lists; ++i) {
    MIDGE_TRY(wanted.is_constant() ? node.define(node.output(i), Shape::of(most))
                                   : node.define_bounded(node.output(i), Shape::of(most)));
  }
  MIDGE_TRY(node.define(kept_count, Shape()));
  MIDGE_TRY(node.emit<SuppressBoxes>(
      {count, most}, boxes, scores, wanted, node.input(3), node.input(4), node.input(5), kept,
      kept_scores, kept_count, kept.extent(), node.scratch(SuppressBoxes::scratch_bytes(count))));
  return node.emit_copy(kept_scores.is_bounded() ? kept.extent() : Memory(), kept_scores.extent());
}

// See follow_rows.h.
Status prepare_any_suppression(Node& node, Status (*plain)(Node&)) {
  return node.input(2).is_constant() ? plain(node) : prepare_and_follow_rows(node, plain);
}

Status read_as_reals(Node& node, Operand operand, Reals& reals) {
  reals = {Reals::kFloat, 0, 0};
  if (operand.type() == Type::kFloat32) return Status::kOk;
  MIDGE_REQUIRE(operand.type() == Type::kInt8 || operand.type() == Type::kUint8,
                node.bad_type(operand));
  MIDGE_TRY(node.expect_quantized(operand));
  reals = {operand.type() == Type::kInt8 ? Reals::kSigned : Reals::kUnsigned, operand.zero_point(),
           operand.scale()};
  return Status::kOk;
}

Status read_detection_options(Node& node, DecodeDetections::Params& p) {
  const CustomOptions options(node.custom_options());
  const auto read_count = [&](const char* name, int32_t fallback, int32_t& count) {
    count = options.integer(name, fallback);
    return count > 0 ? Status::kOk : node.bad_option(name, count);
  };
  MIDGE_TRY(read_count("num_classes", 0, p.classes));
  MIDGE_TRY(read_count("max_detections", 0, p.most));
  MIDGE_TRY(read_count("max_classes_per_detection", 0, p.places));
  if (options.integer("use_regular_nms") != 0)
    MIDGE_TRY(read_count("detections_per_class", 100, p.most_of_class));
  p.min_score = options.real("nms_score_threshold");
  p.max_overlap = options.real("nms_iou_threshold");
  constexpr const char* kScales[] = {"y_scale", "x_scale", "h_scale", "w_scale"};
  for (int i = 0; i < 4; ++i) {
    p.scales[i] = options.real(kScales[i]);
    MIDGE_REQUIRE(p.scales[i] != 0, node.bad_option(kScales[i], 0));
  }
  return Status::kOk;
}

}  // namespace

template <class T>
Status prepare_topk_v2(Node& node) {
  MIDGE_TRY(node.expect_operands(2, 2, 2));
  const Operand input = node.input(0);
  const Operand wanted = node.input(1);
  const Operand values = node.output(0);
  const Operand indices = node.output(1);
  MIDGE_TRY(node.expect_type(TypeOf<T>::kValue, input, values));
  MIDGE_TRY(
      expect_scalar(node, wanted, wanted.type() == Type::kInt16 ? Type::kInt16 : Type::kInt32));
  MIDGE_REQUIRE(wanted.is_constant(), node.not_constant(wanted));
  MIDGE_REQUIRE(input.rank() > 0, node.bad_shape(input));
  const int64_t k = wanted.integer(0);
  MIDGE_REQUIRE(k >= 0 && k <= input.dim(-1), node.bad_value(wanted, k));

  Shape shape = input.shape();
  const int32_t rows = shape.product(0, shape.rank() - 1);
  const int32_t columns = input.dim(-1);
  shape[shape.rank() - 1] = static_cast<int32_t>(k);
  MIDGE_TRY(node.define(values, shape));
  MIDGE_TRY(node.define(indices, shape));
  const auto emit = [&](auto index) {
    using Kernel = TopK<T, decltype(index)>;
    return node.emit<Kernel>({rows, columns, values.dim(-1)}, input, values, indices,
                             node.scratch(4 * k));
  };
  if (indices.type() == Type::kInt16) return emit(int16_t());
  MIDGE_TRY(node.expect_type(Type::kInt32, indices));
  return emit(int32_t());
}

template <class>
Status prepare_non_max_suppression_v4(Node& node) {
  return prepare_suppression(node, false);
}
template <class>
Status prepare_non_max_suppression_v5(Node& node) {
  return prepare_suppression(node, true);
}

template <class>
Status prepare_non_max_suppression_v4_bounded(Node& node) {
  return prepare_any_suppression(node, &prepare_non_max_suppression_v4<>);
}
template <class>
Status prepare_non_max_suppression_v5_bounded(Node& node) {
  return prepare_any_suppression(node, &prepare_non_max_suppression_v5<>);
}

template <class>
Status prepare_detection_postprocess(Node& node) {
  MIDGE_TRY(node.expect_operands(3, 3, 4));
  const Operand encodings = node.input(0);
  const Operand scores = node.input(1);
  const Operand anchors = node.input(2);
  DecodeDetections::Params p = {};
  MIDGE_TRY(read_detection_options(node, p));
  MIDGE_TRY(read_as_reals(node, encodings, p.encodings));
  MIDGE_TRY(read_as_reals(node, scores, p.scores));
  MIDGE_TRY(read_as_reals(node, anchors, p.anchors));
  p.boxes = encodings.dim(1);
  p.encoding_length = encodings.dim(2);
  p.background = scores.dim(2) > p.classes ? 1 : 0;
  MIDGE_REQUIRE(encodings.shape() == Shape::of(1, p.boxes, greater<int32_t>(p.encoding_length, 4)),
                node.bad_shape(encodings));
  MIDGE_REQUIRE(scores.shape() == Shape::of(1, p.boxes, p.background + p.classes),
                node.bad_shape(scores));
  MIDGE_REQUIRE(anchors.shape() == Shape::of(p.boxes, 4), node.bad_shape(anchors));

  const int64_t places = int64_t{p.most} * p.places;
  MIDGE_TRY(node.expect_type(Type::kFloat32, node.output(0), node.output(1), node.output(2),
                             node.output(3)));
  MIDGE_TRY(node.define(node.output(0), Shape::of(1, places, 4)));
  MIDGE_TRY(node.define(node.output(1), Shape::of(1, places)));
  MIDGE_TRY(node.define(node.output(2), Shape::of(1, places)));
  MIDGE_TRY(node.define(node.output(3), Shape::of(1)));
  return node.emit<DecodeDetections>(p, encodings, scores, anchors, node.output(0), node.output(1),
                                     node.output(2), node.output(3),
                                     node.scratch(DecodeDetections::scratch_bytes(p)));
}

}  // namespace midge

#define MIDGE_THIS_IS_detection 1
#include "midge/ops/common/instantiate.inc"
