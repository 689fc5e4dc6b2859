#include "program/instructions/cost_model.h"

#include <algorithm>
#include <string>

#include "program/kernel_name.h"
#include "program/listener.h"
#include "targets/target.h"

namespace midge::host {
namespace {

// So that the sum over all of a program's steps fits an int64_t.
constexpr double kMostForAStep = 1e12;

// For a kernel that no target has measured.
constexpr Overheads kTypicalOverheads = {20, 10, 30};
constexpr Rate kTypicalRates[] = {{Work::kCalls, 100},  {Work::kRows, 20},  {Work::kPixels, 10},
                                  {Work::kRuns, 10},    {Work::kInputs, 2}, {Work::kGathered, 1},
                                  {Work::kOutputs, 12}, {Work::kWeights, 1}};
constexpr double kTypicalTunedProduct = 1.5;
constexpr double kTypicalPortableProduct = 6;

const KernelRates* find_in(const RateTable& table, Purpose purpose, const std::string& kernel) {
  const bool is_compiled = purpose == Purpose::kCompiler;
  for (const EngineRates* engine : {is_compiled ? &table.compiled : &table.interpreter,
                                    is_compiled ? &table.interpreter : &table.compiled}) {
    for (const KernelRates& rates : engine->kernels) {
      if (kernel == rates.kernel) return &rates;
    }
  }
  return nullptr;
}

template <class Rates>
Work by_unit(const Rates& rates) {
  Work all;
  for (const Rate& rate : rates) all.with(rate.unit, rate.instructions);
  return all;
}

Work work_of_operands(const ProgramStep& step) {
  Work work;
  const size_t output = first_output(step);
  for (size_t i = 0; i < step.operands.size(); ++i) {
    const ProgramMemory& memory = step.operands[i];
    const int bits = std::max<int>(type_bits(step.kernel->reflection->operand_types[i]), 8);
    const Work::Unit unit = i == output            ? Work::kOutputs
                            : memory.is_constant() ? Work::kWeights
                                                   : Work::kInputs;
    work.amounts[unit] += 8.0 * memory.bytes / bits;
  }
  return work;
}

}  // namespace

Work work_of(const ProgramStep& step) {
  const auto declared = step.kernel->reflection->work;
  Work work = declared != nullptr ? declared(step.raw_params()) : work_of_operands(step);
  return work.with(Work::kCalls, 1).with(Work::kTurns, step.pipeline != 0 ? 1 : 0);
}

const char* unit_name(Work::Unit unit) {
#define MIDGE_NAME(name) #name,
  constexpr const char* kNames[] = {MIDGE_WORK_UNITS(MIDGE_NAME)};
#undef MIDGE_NAME
  return kNames[unit];
}

CostModel::CostModel(IsaSet isas, Purpose purpose)
    : purpose_(purpose), overheads_(kTypicalOverheads) {
  for (const Target& target : all_targets()) {
    is_for_a_chip_ = is_for_a_chip_ || (target.is_microcontroller() && target.isas == isas);
  }
  for (const RateTable* table : measured_rates()) {
    if (find_target(table->target).isas != isas) continue;
    table_ = table;
    overheads_ = (purpose == Purpose::kCompiler ? table->compiled : table->interpreter).overheads;
  }
}

const Work& CostModel::rates_of(const KernelInfo& kernel) const {
  const auto [known, is_new] = known_.try_emplace(&kernel);
  if (!is_new) return known->second;
  const std::string name = kernel_name(kernel);
  const KernelRates* found = table_ != nullptr ? find_in(*table_, purpose_, name) : nullptr;
  for (const RateTable* other : measured_rates()) {
    if (found == nullptr) found = find_in(*other, purpose_, name);
  }
  if (found != nullptr) return known->second = by_unit(found->rates);
  const double product = is_tuned(kernel) ? kTypicalTunedProduct : kTypicalPortableProduct;
  return known->second = by_unit(kTypicalRates).with(Work::kProducts, product);
}

int64_t CostModel::instructions(const ProgramStep& step) const {
  const Work work = work_of(step);
  const Work& rates = rates_of(*step.kernel);
  double sum = step.pipeline != 0 ? overheads_.turn : overheads_.step;
  for (int unit = 0; unit < Work::kUnitCount; ++unit) {
    sum += work.amounts[unit] * rates.amounts[unit];
  }
  return static_cast<int64_t>(std::clamp(sum, 0.0, kMostForAStep));
}

int64_t CostModel::instructions(const Program& program) const {
  auto sum = static_cast<int64_t>(overheads_.invocation);
  for (const ProgramStep& step : program.steps)
    sum = std::min(sum + instructions(step), INT64_MAX / 4);
  if (program.listener) {
    const auto frames = static_cast<int64_t>(program.listener->frontend.framing.frames);
    for (const ProgramStep& step : program.listener->frame_steps)
      sum += frames * instructions(step);
    for (const ProgramStep& step : program.listener->input_steps) sum += instructions(step);
  }
  return sum;
}

}  // namespace midge::host
