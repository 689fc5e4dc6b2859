#include "reports/check/flash_estimate.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "compiler/emit/like_steps.h"
#include "compiler/emit/params.h"
#include "compiler/queries/uses.h"
#include "midge/loader/catalog.h"
#include "program/kernel_name.h"
#include "program/listener.h"
#include "reports/check/code_sizes/code_sizes.h"

namespace midge::host {
namespace {

// Errors. The percentages are of the code, and add to that of the figures themselves.
constexpr uint64_t kSlackBytes = 600;  // A step may or may not call memcpy() and memmove().
constexpr uint64_t kInterpreterPercent = 5;
constexpr uint64_t kSimilarChipPercent = 10;  // Such as a Cortex-M7, which has doubles in hardware.
constexpr uint64_t kOtherChipPercent = 40;
constexpr uint64_t kOtherCompilerPercent = 120;  // Clang's Xtensa code is up to twice the size.
constexpr uint64_t kDesktopPercent = 200;  // Vector kernels are many times the size of a chip's.
constexpr uint64_t kFusedPercent = 20;
constexpr uint64_t kTflmPercent = 15;
// A size that is typical, or is another target's, may be off by twice itself.
constexpr uint64_t kUnsureErrorFactor = 2;

// For what has been measured on no target.
constexpr CodeSize kTypicalPortableKernel = {120, 600, {}};
constexpr CodeSize kTypicalTunedKernel = {130, 2500, {}};
constexpr CodeSize kTypicalEntry = {0, 2500, {}};

// The code around the steps, which differs little between chips.
constexpr uint64_t kAccessorBytes = 12;  // For each input.
constexpr uint64_t kResetBytes = 100;
constexpr uint64_t kResetPieceBytes = 12;
constexpr uint64_t kStageBytes = 40;  // A fused step's case in the switch, and its copy of Params.
constexpr uint64_t kStageNumberBytes = 10;
constexpr uint64_t kTurnBytes = 2;
constexpr uint64_t kLikeOperandBytes = 6;    // In the call of a function that like steps share.
constexpr uint64_t kTflmLayerBytes = 24600;  // On a Cortex-M4, with its messages.
constexpr uint64_t kConstantAlignment = 8;

// What it adds to the error to take one target's figures for another, in percent.
uint64_t borrowing_error(const Target& measured, const Target& target) {
  if (measured.name == target.name) return 0;
  if (measured.isas == target.isas) return kSimilarChipPercent;
  if (target.toolchain.front_end != measured.toolchain.front_end) return kOtherCompilerPercent;
  return target.is_microcontroller() ? kOtherChipPercent : kDesktopPercent;
}

const CodeSize* find_step(const CodeSizes& table, const ProgramStep& step, int steps) {
  for (const KernelSize& row : table.kernels) {
    if (row.kernel != step.kernel->reflection->type_signature) continue;
    if (row.applies == nullptr || row.applies(step, steps)) return &row.size;
  }
  return nullptr;
}

// Adds up code as a linker does: what several parts call is counted once.
class Linker {
 public:
  // Takes the figures of the nearest target that has any for the engine.
  Linker(const Target& target, bool for_interpreter) {
    for (const CodeSizes* each : measured_code_sizes()) {
      if (for_interpreter && each->entries.empty()) continue;
      const uint64_t percent = borrowing_error(find_target(each->target), target);
      if (sizes_ != nullptr && percent >= percent_) continue;
      sizes_ = each;
      percent_ = percent;
    }
  }

  const CodeSizes& sizes() const { return *sizes_; }

  void add_bytes(uint64_t bytes) { bytes_ += bytes; }

  void add_entry(const std::string& name) {
    for (const EntrySize& row : sizes_->entries) {
      if (name != row.entry) continue;
      add(&row, row.size, *sizes_);
      return;
    }
    unsure_bytes_ += add(&name, kTypicalEntry, *sizes_);
  }

  // `steps` steps of the program have this kernel.
  void add_step(const ProgramStep& step, int steps) {
    if (const CodeSize* size = find_step(*sizes_, step, steps)) {
      add(size, *size, *sizes_);
      return;
    }
    for (const CodeSizes* other : measured_code_sizes()) {
      if (const CodeSize* size = find_step(*other, step, steps)) {
        unsure_bytes_ += add(size, *size, *other);
        return;
      }
    }
    const CodeSize& typical = is_tuned(*step.kernel) ? kTypicalTunedKernel : kTypicalPortableKernel;
    unsure_bytes_ += add(step.kernel, typical, *sizes_);
  }

  FlashEstimate estimate(uint64_t data_bytes, uint64_t error_percent) const {
    return {data_bytes, bytes_,
            kSlackBytes + bytes_ * (percent_ + error_percent) / 100 +
                kUnsureErrorFactor * unsure_bytes_};
  }

 private:
  // `part` stands for the code that is linked once. Returns the bytes that were added.
  uint64_t add(const void* part, const CodeSize& size, const CodeSizes& table) {
    uint64_t added = size.each_use + (linked_.insert(part).second ? size.once : 0);
    for (const uint16_t index : size.routines) {
      const uint32_t& routine = table.routines[index];
      if (linked_.insert(&routine).second) added += routine;
    }
    bytes_ += added;
    return added;
  }

  const CodeSizes* sizes_ = nullptr;
  uint64_t percent_ = 0;
  std::set<const void*> linked_;
  uint64_t bytes_ = 0;
  uint64_t unsure_bytes_ = 0;  // Of parts that were not measured on the chosen target.
};

// The entries of midge::ops that firmware links. An Add method links those of every type.
std::set<std::string> linked_entries(const std::vector<NeededOperator>& operators, Api api) {
  std::set<std::string> entries;
  for (const NeededOperator& needed : operators) {
    if (!needed.entry.empty()) entries.insert(needed.entry);
    for (const CatalogRow& row : catalog()) {
      if (api == Api::kNative || row.name != needed.stem) continue;
      for (int bit = 0; bit < static_cast<int>(Scheme::kAny); ++bit) {
        const auto scheme = static_cast<Scheme>(bit);
        if (row.lists(scheme)) entries.insert(needed.stem + '_' + scheme_name(scheme));
      }
    }
  }
  return entries;
}

struct StageTable {
  size_t numbers;  // The different series of them that its turns take.
  size_t bands;    // Turns that take the same numbers share one.
};

StageTable table_of(const std::vector<const ProgramStep*>& turns) {
  std::map<size_t, std::vector<std::string>> series;
  for (const ProgramStep* step : turns) {
    size_t place = 0;
    for (const Field& field : print_params(*step).fields) series[place++].push_back(field.literal);
    for (const ProgramMemory& memory : step->operands) {
      series[place++].push_back(
          memory.is_constant() ? "" : fmt::format("{}+{}", memory.id, memory.offset));
    }
  }
  std::set<std::vector<std::string>> varying;
  for (const auto& [place, values] : series) {
    if (!std::equal(values.begin() + 1, values.end(), values.begin())) varying.insert(values);
  }
  std::set<std::string> bands;
  for (size_t turn = 0; turn < turns.size(); ++turn) {
    std::string band;
    for (const std::vector<std::string>& values : varying) band += values[turn] + ',';
    bands.insert(band);
  }
  return {varying.size(), bands.size()};
}

// What the constants that the steps read take, with equal ones stored once.
uint64_t stored_constant_bytes(const Program& program) {
  std::set<std::pair<const uint8_t*, uint32_t>> seen;  // Spares comparing a fused layer's weights.
  std::set<std::string_view> constants;
  uint64_t bytes = 0;
  for (const ProgramStep* step : steps_in_code(program)) {
    for (const ProgramMemory& memory : step->operands) {
      if (!memory.is_constant() || !seen.emplace(program.data(memory), memory.bytes).second)
        continue;
      if (constants.emplace(reinterpret_cast<const char*>(program.data(memory)), memory.bytes)
              .second) {
        bytes += round_up<uint64_t>(memory.bytes, kConstantAlignment);
      }
    }
  }
  return bytes;
}

}  // namespace

FlashEstimate estimate_interpreter_flash(Bytes model, const std::vector<NeededOperator>& operators,
                                         const Target& target, Api api) {
  Linker linker(target, /*for_interpreter=*/true);
  linker.add_bytes(linker.sizes().interpreter_base + (api == Api::kTflm ? kTflmLayerBytes : 0));
  const std::set<std::string> entries = linked_entries(operators, api);
  for (const std::string& entry : entries) linker.add_entry(entry);
  return linker.estimate(model.size(),
                         kInterpreterPercent + (api == Api::kTflm ? kTflmPercent : 0));
}

FlashEstimate estimate_compiled_flash(const Program& program, const Target& target) {
  // Each of these becomes a function: a step, or all the turns of one stage of a pipeline.
  std::vector<const ProgramStep*> functions;
  std::map<std::pair<int, int>, std::vector<const ProgramStep*>> stages;
  std::map<const KernelInfo*, int> counts;
  std::set<const ProgramStep*> borrowers;  // Like steps that use the first one's function.
  uint64_t like_bytes = 0;
  for (const LikeSteps& group : find_like_steps(program)) {
    borrowers.insert(group.steps.begin() + 1, group.steps.end());
    const size_t operands = group.steps.front()->operands.size();
    like_bytes +=
        group.steps.size() * (operands * kLikeOperandBytes + group.fields.size() * sizeof(int32_t));
  }
  for (const ProgramStep* each : steps_in_code(program)) {
    const ProgramStep& step = *each;
    if (is_control_flow(step) || borrowers.count(&step) != 0) continue;
    if (step.pipeline != 0) {
      std::vector<const ProgramStep*>& turns = stages[{step.pipeline, step.stage}];
      turns.push_back(&step);
      if (turns.size() > 1) continue;
    }
    functions.push_back(&step);
    ++counts[step.kernel];
  }

  Linker linker(target, /*for_interpreter=*/false);
  linker.add_bytes(linker.sizes().compiled_base + like_bytes);
  if (program.inputs.size() > 1) linker.add_bytes(program.inputs.size() * kAccessorBytes);
  if (!program.states.empty()) {
    linker.add_bytes(kResetBytes + program.states.size() * kResetPieceBytes);
  }
  for (const ProgramStep* step : functions) linker.add_step(*step, counts[step->kernel]);
  const size_t number_bytes = program.arena_bytes <= UINT16_MAX ? 2 : 4;
  for (const auto& [stage, turns] : stages) {
    const StageTable table = table_of(turns);
    linker.add_bytes(kStageBytes + table.numbers * kStageNumberBytes + turns.size() * kTurnBytes +
                     table.bands * (1 + table.numbers) * number_bytes);
  }
  return linker.estimate(stored_constant_bytes(program),
                         linker.sizes().error_percent + (stages.empty() ? 0 : kFusedPercent));
}

}  // namespace midge::host
