// Steps of the portable convolutions, which is how the passes see them.
#pragma once

#include <vector>

#include "midge/kernels/conv/conv.h"
#include "program/program.h"

namespace midge::host {

// The operands of every convolution kernel.
enum ConvOperand : uint8_t {
  kConvInput,
  kConvWeights,
  kConvBias,
  kConvTable,
  kConvOutput,
  kConvScratch
};

namespace detail {
template <class Types, class Visit>
bool visit_conv_of(const ProgramStep& step, Visit& visit) {
  if (step.is<Conv<Types>>()) return visit(Tag<Conv<Types>>(), Tag<Types>()), true;
  if (step.is<Depthwise<Types>>()) return visit(Tag<Depthwise<Types>>(), Tag<Types>()), true;
  return false;
}
}  // namespace detail

// If the step is a portable Conv or Depthwise, calls visit(Tag<Kernel>(), Tag<Types>()).
template <class Visit>
bool visit_conv(const ProgramStep& step, Visit visit) {
  return detail::visit_conv_of<ConvInt8>(step, visit) ||
         detail::visit_conv_of<ConvFloat32>(step, visit) ||
         detail::visit_conv_of<ConvUint8>(step, visit) ||
         detail::visit_conv_of<ConvInt16>(step, visit);
}

inline bool has_constant_filter(const ProgramStep& conv) {
  const ProgramMemory& bias = conv.operands[kConvBias];
  return conv.operands[kConvWeights].is_constant() && (bias.is_absent() || bias.is_constant());
}

// ConvParams::multiplier_count() of them; none for floats.
template <class Value>
std::vector<Multiplier> multipliers_of(const Program& program, const ProgramStep& conv) {
  std::vector<Multiplier> multipliers;
  if constexpr (!kIsFloat<Value>) {
    const int32_t count = conv.params<ConvParams<Value>>().multiplier_count();
    const MultiplierTable table(program.data(conv.operands[kConvTable]), count);
    for (int32_t i = 0; i < count; ++i) multipliers.push_back(table[i]);
  }
  return multipliers;
}

// Whether any tap of any window falls outside the image.
inline bool reads_padding(const Window& window) {
  const auto reaches_out = [](const WindowAxis& axis) {
    return axis.padding > 0 || axis.origin(axis.output - 1) + axis.extent() > axis.input;
  };
  return reaches_out(window.y) || reaches_out(window.x);
}

// Whether the axis is one position long and does nothing.
inline bool is_trivial(const WindowAxis& axis) {
  return axis.input == 1 && axis.output == 1 && axis.kernel == 1 && axis.padding == 0;
}

}  // namespace midge::host
