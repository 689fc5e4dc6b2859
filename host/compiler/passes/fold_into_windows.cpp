// Steps that only rearrange a convolution's input become part of its window.
#include <algorithm>
#include <optional>

#include "compiler/passes/passes.h"
#include "compiler/queries/conv_step.h"
#include "compiler/queries/uses.h"
#include "midge/kernels/movement/pad.h"
#include "midge/kernels/movement/space_batch.h"

namespace midge::host {
namespace {

// What a convolution's input and window are, whatever its types.
struct ConvView {
  Window* window = nullptr;
  int32_t pixel_bytes = 0;
  uint32_t padding_bits = 0;  // Of the element that padding stands for.
  uint32_t element_mask = 0;
  int32_t element_bytes = 0;

  bool is_padding(uint32_t bits, int32_t bytes) const {
    return bytes == element_bytes && (bits & element_mask) == padding_bits;
  }
};

std::optional<ConvView> view_of(ProgramStep& step) {
  std::optional<ConvView> view;
  visit_conv(step, [&](auto /*kernel*/, auto types) {
    using Value = typename decltype(types)::Is::Value;
    auto& p = step.params<ConvParams<Value>>();
    const uint32_t mask = UINT32_MAX >> (32 - 8 * sizeof(Value));
    constexpr int32_t kSize = sizeof(Value);
    view = {&p.window, p.in_channels * kSize, static_cast<uint32_t>(p.input_zero) & mask, mask,
            kSize};
  });
  return view;
}

// The step of this kernel that makes all of a convolution's input from something it can read too.
template <class Kernel>
const ProgramStep* foldable_source(const Program& program, const Uses& uses, size_t conv) {
  const std::optional<size_t> at = uses.producer(program.steps[conv].operands[kConvInput]);
  if (!at || !program.steps[*at].template is<Kernel>()) return nullptr;
  const ProgramStep& source = program.steps[*at];
  return source.operands[0].bytes > 0 && uses.is_unchanged(source.operands[0], *at, conv) ? &source
                                                                                          : nullptr;
}

// A reshape may lie between the two, so each padded axis is matched by its size and its stride.
bool absorb(const Pad::Params& pad, const ConvView& conv, Window& window) {
  const Window padded = window;
  int64_t stride = pad.element_bytes;
  for (int index = pad.rank - 1; index >= 0; stride *= pad.axes[index--].padded()) {
    const PadAxis& axis = pad.axes[index];
    if (axis.padded() == axis.size) continue;
    const bool is_x = stride == conv.pixel_bytes && axis.padded() == padded.x.input;
    const bool is_y =
        stride == int64_t{conv.pixel_bytes} * padded.x.input && axis.padded() == padded.y.input;
    if (!is_x && !is_y) return false;
    WindowAxis& target = is_x ? window.x : window.y;
    target.input = axis.size;
    target.padding += axis.before;
  }
  return true;
}

// Output position o * block + phase reads (o - padding + t * dilation) * block + phase - before.
bool dilate(WindowAxis& axis, const BlockAxis& in, const BlockAxis& out) {
  const int64_t padding = int64_t{axis.padding} * in.block + in.before - out.before;
  if (in.block != out.block || axis.stride != 1 || axis.input != in.blocks ||
      axis.output != out.blocks || padding < 0 ||
      std::max(padding, int64_t{axis.extent()} * in.block) > kMaxBytes / 4) {
    return false;
  }
  axis = {
      in.space, out.space, axis.kernel, 1, axis.dilation * in.block, static_cast<int32_t>(padding)};
  return true;
}

}  // namespace

void fold_padding_into_windows(Program& program) {
  const Uses uses(program);
  for (size_t at = 0; at < program.steps.size(); ++at) {
    const std::optional<ConvView> conv = view_of(program.steps[at]);
    const ProgramStep* pad = conv ? foldable_source<Pad>(program, uses, at) : nullptr;
    if (pad == nullptr || !pad->operands[1].is_absent()) continue;
    const auto& params = pad->params<Pad::Params>();
    Window window = *conv->window;
    if (!conv->is_padding(params.value, params.element_bytes) || !absorb(params, *conv, window))
      continue;
    *conv->window = window;
    program.steps[at].operands[kConvInput] = pad->operands[0];
  }
}

void fold_block_shuffles_into_dilation(Program& program) {
  const Uses uses(program);
  for (size_t at = 0; at < program.steps.size(); ++at) {
    ProgramStep& back = program.steps[at];
    const std::optional<size_t> conv_at =
        back.is<BatchToSpace>() ? uses.producer(back.operands[0]) : std::nullopt;
    if (!conv_at || uses.readers(back.operands[0]).size() != 1 || uses.is_output(back.operands[0]))
      continue;
    ProgramStep dilated = program.steps[*conv_at];
    const std::optional<ConvView> conv = view_of(dilated);
    const ProgramStep* forth = conv && has_constant_filter(dilated)
                                   ? foldable_source<SpaceToBatch>(program, uses, *conv_at)
                                   : nullptr;
    if (forth == nullptr || !uses.is_unchanged(forth->operands[0], *conv_at, at)) continue;

    const auto& in = forth->params<SpaceBatchParams>();
    const auto& out = back.params<SpaceBatchParams>();
    Window& window = *conv->window;
    // A 1-D convolution runs along x, and a 3-D shuffle along y.
    const bool is_turned = is_trivial(window.y) && in.x.blocks == 1 && in.x.block == 1;
    const ProgramMemory result = back.operands[first_output(back)];
    if (!conv->is_padding(in.value, in.element_bytes) ||
        in.channels * in.element_bytes != conv->pixel_bytes || in.batches != out.batches ||
        result.bytes == 0 || !dilate(is_turned ? window.x : window.y, in.y, out.y) ||
        !dilate(is_turned ? window.y : window.x, in.x, out.x)) {
      continue;
    }
    window.batches = in.batches;
    dilated.operands[kConvInput] = forth->operands[0];
    dilated.operands[kConvOutput] = result;
    back = dilated;
  }
  remove_dead_steps(program);
}

}  // namespace midge::host
