#include <algorithm>

#include "compiler/conv_call.h"
#include "compiler/passes/passes.h"
#include "midge/error.h"
#include "midge/ops/conv_choice.h"

namespace midge::host {
namespace {

uint32_t checked_size(int64_t bytes) {
  if (bytes > kMaxBytes) throw Error("A layer passes midge's limit of 1 GiB. Use a smaller model.");
  return static_cast<uint32_t>(bytes);
}

template <class Types>
void move_onto(const ConvVariant<Types>& variant, Program& program, Call& call,
               const ConvConstants<Types>& constants) {
  const auto& p = call.params<ConvParams<typename Types::Value>>();
  std::vector<uint8_t> table(checked_size(variant.table_bytes(p)));
  variant.pack(p, constants, table.data());
  const uint32_t scratch_bytes = checked_size(variant.scratch_bytes(p));

  call.kernel = variant.kernel;
  call.operands[kConvTable] = table.empty() ? Slot() : program.add_constant(table);
  call.operands[kConvScratch] = scratch_bytes == 0 ? Slot() : program.add_buffer(scratch_bytes);
  if (variant.packs_weights) call.operands[kConvWeights] = call.operands[kConvBias] = Slot();
}

template <class Portable>
void choose_for_conv(Program& program, Call& call, IsaSet isas) {
  const std::vector<Multiplier> multipliers =
      multipliers_of<typename Portable::Value>(program, call);
  typename Portable::Constants constants = {};
  constants.known = has_constant_filter(call);
  constants.weights = program.data(call.operands[kConvWeights]);
  constants.biases = program.data(call.operands[kConvBias]);
  constants.multipliers = multipliers.data();
  constants.max_shift = -31;
  for (const Multiplier& multiplier : multipliers) {
    constants.max_shift = std::max(constants.max_shift, multiplier.shift);
  }
  const auto& params = call.params<typename Portable::Params>();
  move_onto(choose_conv_kernel<Portable>(isas, true, params, constants), program, call, constants);
}

}  // namespace

void choose_kernels(Program& program, IsaSet isas) {
  for (Call& call : program.calls) {
    call.portable = std::make_shared<const Call>(call);
    if (call.tune != nullptr) call.kernel = &call.tune(isas, call.raw_params());
    visit_conv(*call.portable, [&](auto kernel, auto /*types*/) {
      choose_for_conv<typename decltype(kernel)::Is>(program, call, isas);
    });
  }
}

}  // namespace midge::host
