// STABLEHLO_REDUCE_WINDOW, which is what is left of PyTorch's and JAX's pools and running sums
// where the format has no operator of its own.
#include "midge/kernels/reduce/cumulative_sum.h"
#include "midge/kernels/reduce/reduce_windows.h"
#include "midge/loader/loader.h"
#include "midge/ops/common/quantized.h"
#include "midge/ops/common/window.h"
#include "midge/ops/movement/movement.h"
#include "midge/ops/reduce/window_passes.h"
#include "midge/ops/stablehlo/attributes.h"
#include "midge/ops/stablehlo/padding.h"

namespace midge {
namespace {

enum Option { kSizes, kStrides, kBaseDilations, kDilations, kPadding, kBody };

// The windows slide over the input with this spacing, which the initial value fills.
Status read_spacing(Node& node, Spacing& spacing) {
  const AxisOption padding = {kPadding, "padding", -kLongestSpan, 0, 2};
  MIDGE_TRY(read_axis_option(node, padding, spacing.before, 0));
  MIDGE_TRY(read_axis_option(node, padding, spacing.after, 1));
  MIDGE_TRY(read_axis_option(node, {kBaseDilations, "base dilation", 1, 1}, spacing.between));
  for (int axis = 0; axis < spacing.between.rank(); ++axis) --spacing.between[axis];
  return Status::kOk;
}

// Fits the windows to a tensor of the shape `spaced`, and defines the output.
MIDGE_NOINLINE Status read_windows(Node& node, const Shape& spaced, WindowAxis* axes) {
  Shape sizes;
  Shape strides;
  Shape dilations;
  MIDGE_TRY(read_axis_option(node, {kSizes, "window size", 1, 0}, sizes));
  MIDGE_TRY(read_axis_option(node, {kStrides, "stride", 1, 1}, strides));
  MIDGE_TRY(read_axis_option(node, {kDilations, "dilation", 1, 1}, dilations));
  Shape shape;
  for (int i = 0; i < spaced.rank(); ++i) {
    MIDGE_REQUIRE(spaced[i] <= int64_t{kMaxBytes}, node.loader().exceeds("bytes", kMaxBytes));
    axes[i] = unfitted_axis(greater<int32_t>(spaced[i], 0), sizes[i], strides[i], dilations[i]);
    MIDGE_TRY(fit_window(node, Padding::kValid, axes[i]));
    axes[i].padding = 0;
    shape.append(axes[i].output);
  }
  return node.define(node.output(0), shape);
}

// Whether a result is the same however often the initial value goes into it.
template <class T>
bool may_repeat(Combiner combiner, Operand initial) {
  if (!initial.is_constant()) return false;
  const T value = initial.value<T>(0);
  if (combiner == Combiner::kAdd) return value == 0;
  return combiner == Combiner::kMultiply ? value == 1 : value <= highest<T>();  // Unless NaN.
}

// Windows can pass over padding that changes no result, but over no other and over no gaps.
Status apply_spacing(Node& node, const Spacing& spacing, bool may_skip, WindowAxis* axes,
                     Memory& source) {
  const Operand input = node.input(0);
  bool must_write = false;
  int64_t bytes = bytes_per_element(input);
  for (int i = 0; i < input.rank(); ++i) {
    const bool is_padded = spacing.before[i] > 0 || spacing.after[i] > 0;
    must_write = must_write || spacing.between[i] > 0 || (is_padded && !may_skip);
    bytes = lesser<int64_t>(bytes * axes[i].input, INT32_MAX);
  }
  if (must_write) {
    source = node.scratch(bytes);
    MIDGE_TRY(node.loader().memory_status());
    return emit_spaced(node, spacing, source);
  }
  source = input;
  for (int i = 0; i < input.rank(); ++i) {
    axes[i].input = input.dim(i);
    axes[i].padding = spacing.before[i];
  }
  return Status::kOk;
}

// Whether each window holds all that comes up to its own place, or all from there on.
bool is_cumulative(const WindowAxis& axis) {
  return axis.input > 1 && axis.kernel == axis.input && axis.output == axis.input &&
         axis.stride == 1 && axis.dilation == 1 &&
         (axis.padding == 0 || axis.padding == axis.input - 1);
}

// `initial` is absent if it is the start of `op`. Otherwise only the last pass may take it in.
template <class T>
Status emit_pass(Node& node, WindowPasses& passes, Combining<T> op, Operand initial) {
  const bool accumulates = !initial.present() && is_cumulative(passes.next_axis());
  if constexpr (kIsFloat<T> || kIsQuantized<T>) {
    if (op.combiner == Combiner::kMaximum && !initial.present() && !accumulates &&
        passes.axes_for_pool() > 0) {
      return passes.emit_pool<MaxPool<T>, T>({op.start(), highest<T>()});
    }
  }
  const WindowPass pass = passes.take(1);
  const int32_t outer = pass.window.batches;
  const WindowAxis& axis = pass.window.y;
  if (accumulates) {
    return node.emit<CumulativeSum<Combining<T>>>(
        {outer, axis.input, pass.channels, false, axis.padding == 0, op}, pass.from, pass.to);
  }
  return node.emit<ReduceWindows<T>>({outer, axis, pass.channels, op}, pass.from,
                                     passes.is_done() ? initial : Operand(), pass.to);
}

template <class T>
T identity_of(Combiner combiner) {
  if (combiner == Combiner::kMaximum) return lowest<T>();
  if (combiner == Combiner::kMinimum) return highest<T>();
  return combiner == Combiner::kMultiply ? 1 : 0;
}

Status read_reducer(Node& node, Combiner& combiner) {
  MIDGE_REQUIRE(node.output_count() <= 1,
                node.unsupported("It reduces several tensors together, as a pool that also gives "
                                 "indices does. Export the layer without its indices."));
  MIDGE_TRY(expect_mover(node, 2));
  MIDGE_TRY(expect_element(node, node.input(1), node.input(0)));
  MIDGE_TRY(read_combiner(node, node.options().get<int32_t>(kBody), combiner));
  MIDGE_REQUIRE(combiner != Combiner::kReplace,
                node.unsupported("Its subgraph does not combine its two values. Use a sum, a "
                                 "product, a maximum or a minimum."));
  return expect_combinable(node, combiner, node.input(1));
}

}  // namespace

template <class Element>
Status prepare_stablehlo_reduce_window(Node& node) {
  using T = StoredAs<Element>;
  Combiner combiner = {};
  MIDGE_TRY(read_reducer(node, combiner));
  Spacing spacing;
  MIDGE_TRY(read_spacing(node, spacing));
  WindowAxis axes[kMaxRank];
  MIDGE_TRY(read_windows(node, spacing.shape_of(node.input(0)), axes));
  if (node.output(0).count() == 0) return Status::kOk;

  const Operand initial = node.input(1);
  const bool repeats = may_repeat<T>(combiner, initial);
  Memory source;
  MIDGE_TRY(apply_spacing(node, spacing, repeats, axes, source));
  const Combining<T> op = {repeats ? initial.value<T>(0) : identity_of<T>(combiner), combiner};
  for (WindowPasses passes(node, axes, source, node.output(0)); !passes.is_done();) {
    MIDGE_TRY(emit_pass(node, passes, op, repeats ? Operand() : initial));
  }
  return Status::kOk;
}

}  // namespace midge

#define MIDGE_THIS_IS_stablehlo_reduce_window 1
#include "midge/ops/common/instantiate.inc"
