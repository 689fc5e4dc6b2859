// AVERAGE_POOL_2D, MAX_POOL_2D and L2_POOL_2D.
#include "midge/kernels/reduce/pool.h"

#include "midge/ops/common/activation.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/tuned.h"
#include "midge/ops/common/window.h"

namespace midge {
namespace {

enum Option { kPadding, kStrideX, kStrideY, kWidth, kHeight, kActivation };

MIDGE_AT_LOAD Status define_pooled(Node& node, Window& w) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  MIDGE_TRY(node.expect_rank(input, 4));
  MIDGE_TRY(node.expect_type(input.type(), node.output(0)));
  const Table options = node.options();
  w.batches = input.dim(0);
  w.y = unfitted_axis(input.dim(1), options.get<int32_t>(kHeight), options.get<int32_t>(kStrideY));
  w.x = unfitted_axis(input.dim(2), options.get<int32_t>(kWidth), options.get<int32_t>(kStrideX));
  MIDGE_TRY(fit_window(node, options.get<Padding>(kPadding), w));
  const int64_t pixels = int64_t{w.y.kernel} * w.x.kernel;
  MIDGE_REQUIRE(pixels <= kMaxPoolPixels, node.bad_option("window size", pixels));
  return node.define(node.output(0), Shape::of(w.batches, w.y.output, w.x.output, input.dim(3)));
}

// Like LiteRT, this pools the stored values even if the output's scale is not the input's.
template <class Kernel, class T>
Status prepare_pool(Node& node) {
  PoolParams<T> p = {};
  MIDGE_TRY(define_pooled(node, p.window));
  const Operand output = node.output(0);
  const auto activation = node.options().get<Activation>(kActivation);
  if (!kIsFloat<T> && activation != Activation::kNone) MIDGE_TRY(node.expect_quantized(output));
  MIDGE_TRY(clamp_for(node, activation, output, p.clamp));
  if (output.count() == 0) return Status::kOk;
  p.channels = output.dim(3);
  return emit_tuned<Kernel>(node, p, node.input(0), output);
}

}  // namespace

template <class T>
Status prepare_average_pool_2d(Node& node) {
  return prepare_pool<AveragePool<T>, T>(node);
}

template <class T>
Status prepare_max_pool_2d(Node& node) {
  return prepare_pool<MaxPool<T>, T>(node);
}

template <class T>
Status prepare_l2_pool_2d(Node& node) {
  return prepare_pool<L2Pool, T>(node);
}

}  // namespace midge

#define MIDGE_THIS_IS_pool 1
#include "midge/ops/common/instantiate.inc"
