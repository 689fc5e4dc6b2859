// Passes that state the same layer in another form.
#include <utility>

#include "compiler/passes/passes.h"
#include "compiler/queries/conv_step.h"
#include "compiler/queries/pool_step.h"

namespace midge::host {

void turn_one_channel_depthwise_into_conv(Program& program) {
  for (ProgramStep& step : program.steps) {
    visit_conv(step, [&](auto /*kernel*/, auto types) {
      using Types = typename decltype(types)::Is;
      const auto& p = step.params<ConvParams<typename Types::Value>>();
      ProgramMemory& weights = step.operands[kConvWeights];
      if (!step.is<Depthwise<Types>>() || p.in_channels != 1 || !weights.is_constant()) return;
      const auto by_tap = program.values<typename Types::Weight>(weights);
      std::vector<typename Types::Weight> by_channel;
      for (size_t channel = 0; channel < static_cast<size_t>(p.out_channels); ++channel) {
        for (size_t at = channel; at < by_tap.size(); at += p.out_channels)
          by_channel.push_back(by_tap[at]);
      }
      weights = program.add_constant(by_channel);
      step.kernel = &kernel_info<Conv<Types>>();
    });
  }
}

bool turn_rows_into_columns(Program& program) {
  bool any = false;
  for (ProgramStep& step : program.steps) {
    const auto turn = [&](auto kernel, auto /*types*/) {
      Window& window = step.params<typename decltype(kernel)::Is::Params>().window;
      if (!is_trivial(window.y) || is_trivial(window.x)) return;
      std::swap(window.y, window.x);
      any = true;
    };
    if (!visit_conv(step, turn)) visit_pool(step, turn);
  }
  return any;
}

}  // namespace midge::host
