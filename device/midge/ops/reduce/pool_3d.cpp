// FlexMaxPool3D and FlexAvgPool3D, which are what the converter leaves of Keras's 3-D pools.
#include "midge/ops/common/flex.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/common/window.h"
#include "midge/ops/reduce/window_passes.h"

namespace midge {
namespace {

constexpr int kRank = 5;

// The sizes and the strides are in the order of the tensor's axes, whichever its data_format is.
Status define_pooled(Node& node, WindowAxis* axes) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  MIDGE_TRY(node.expect_rank(input, kRank));
  MIDGE_TRY(node.expect_type(Type::kFloat32, input, node.output(0)));
  const FlexAttributes attributes(node.custom_options());
  MIDGE_TRY(expect_intact(node, attributes));
  const bool is_same = attributes.text_is("padding", "SAME");
  MIDGE_REQUIRE(is_same || attributes.text_is("padding", "VALID"),
                node.unsupported("Its padding is neither SAME nor VALID. Use one of those."));
  int32_t sizes[kRank] = {};
  int32_t strides[kRank] = {};
  const int32_t size_count = attributes.integers("ksize", sizes);
  const int32_t stride_count = attributes.integers("strides", strides);
  MIDGE_REQUIRE(size_count == kRank, node.bad_option("number of window sizes", size_count));
  MIDGE_REQUIRE(stride_count == kRank, node.bad_option("number of strides", stride_count));

  Shape shape;
  for (int i = 0; i < kRank; ++i) {
    MIDGE_REQUIRE(sizes[i] <= kMaxPoolPixels, node.bad_option("window size", sizes[i]));
    axes[i] = unfitted_axis(input.dim(i), sizes[i], strides[i]);
    MIDGE_TRY(fit_window(node, is_same ? Padding::kSame : Padding::kValid, axes[i]));
    shape.append(axes[i].output);
  }
  return node.define(node.output(0), shape);
}

// With either padding, every window holds some of the input, so a pool can take every axis.
template <class Pool>
Status prepare_pool_3d(Node& node) {
  WindowAxis axes[kRank];
  MIDGE_TRY(define_pooled(node, axes));
  if (node.output(0).count() == 0) return Status::kOk;
  for (WindowPasses passes(node, axes, node.input(0), node.output(0)); !passes.is_done();) {
    MIDGE_TRY(passes.emit_pool<Pool>(Clamp<float>{lowest<float>(), highest<float>()}));
  }
  return Status::kOk;
}

}  // namespace

template <class T>
Status prepare_flex_max_pool_3d(Node& node) {
  return prepare_pool_3d<MaxPool<T>>(node);
}

template <class T>
Status prepare_flex_avg_pool_3d(Node& node) {
  return prepare_pool_3d<AveragePool<T>>(node);
}

}  // namespace midge

#define MIDGE_THIS_IS_pool_3d 1
#include "midge/ops/common/instantiate.inc"
