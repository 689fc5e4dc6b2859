#include <algorithm>

#include "compiler/passes/passes.h"
#include "compiler/queries/conv_step.h"
#include "midge/error.h"
#include "midge/ops/conv/conv_choice.h"

namespace midge::host {
namespace {

uint32_t checked_size(int64_t bytes) {
  if (bytes > kMaxBytes) throw Error("A layer passes midge's limit of 1 GiB. Use a smaller model.");
  return static_cast<uint32_t>(bytes);
}

template <class Types>
void move_onto(const ConvVariant<Types>& variant, Program& program, ProgramStep& step,
               const ConvConstants<Types>& constants) {
  const auto& p = step.params<ConvParams<typename Types::Value>>();
  std::vector<uint8_t> table(checked_size(variant.table_bytes(p)));
  variant.pack(p, constants, table.data());
  const uint32_t scratch_bytes = checked_size(variant.scratch_bytes(p));

  step.kernel = variant.kernel;
  step.operands[kConvTable] = table.empty() ? ProgramMemory() : program.add_constant(table);
  step.operands[kConvScratch] =
      scratch_bytes == 0 ? ProgramMemory() : program.add_buffer(scratch_bytes);
  if (variant.packs_weights)
    step.operands[kConvWeights] = step.operands[kConvBias] = ProgramMemory();
}

template <class Portable>
void choose_for_conv(Program& program, ProgramStep& step, IsaSet isas) {
  const std::vector<Multiplier> multipliers =
      multipliers_of<typename Portable::Value>(program, step);
  typename Portable::Constants constants = {};
  constants.known = has_constant_filter(step);
  constants.weights = program.data(step.operands[kConvWeights]);
  constants.biases = program.data(step.operands[kConvBias]);
  constants.multipliers = multipliers.data();
  constants.max_shift = -31;
  for (const Multiplier& multiplier : multipliers) {
    constants.max_shift = std::max(constants.max_shift, multiplier.shift);
  }
  const auto& params = step.params<typename Portable::Params>();
  move_onto(choose_conv_kernel<Portable>(isas, true, params, constants), program, step, constants);
}

}  // namespace

void choose_kernels(Program& program, IsaSet isas) {
  for (ProgramStep& step : program.steps) {
    step.portable = std::make_shared<const ProgramStep>(step);
    if (step.tune != nullptr) step.kernel = &step.tune(isas, step.raw_params());
    visit_conv(*step.portable, [&](auto kernel, auto /*types*/) {
      choose_for_conv<typename decltype(kernel)::Is>(program, step, isas);
    });
  }
}

}  // namespace midge::host
