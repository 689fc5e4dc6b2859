#include "reports/flash_estimate.h"

#include <set>
#include <string_view>

#include "analysis/kernel_name.h"
#include "analysis/needed_operators.h"
#include "midge/loader/catalog.h"

namespace midge::host {
namespace {

// Fitted to firmware for Cortex-M and RV32. test_check.py holds them to what `midge bench` finds.
constexpr uint64_t kLoaderBytes = 12000;
constexpr uint64_t kEntryBytes = 2500;
constexpr uint64_t kInt8FilterBytes = 9500;
constexpr uint64_t kOtherFilterBytes = 4500;
constexpr uint64_t kSharedRoutineBytes = 1500;
constexpr uint64_t kTunedKernelBytes = 2300;
constexpr uint64_t kPortableKernelBytes = 600;
constexpr uint64_t kCallBytes = 150;

// The entries of midge::ops that firmware links for an operator. An Add method links every type's.
std::vector<std::string> linked_entries(const NeededOperator& needed, Api api) {
  std::vector<std::string> entries;
  for (const CatalogRow& row : catalog()) {
    if (api == Api::kNative || row.name != needed.stem) continue;
    for (int bit = 0; bit < static_cast<int>(Scheme::kAny); ++bit) {
      const auto scheme = static_cast<Scheme>(bit);
      if (row.lists(scheme)) entries.push_back(needed.stem + '_' + scheme_name(scheme));
    }
  }
  if (entries.empty()) entries.push_back(needed.entry);
  return entries;
}

}  // namespace

uint64_t estimate_interpreter_flash(Bytes model, Api api) {
  std::set<std::string> entries;
  // An entry links each variant that it may choose. Dense layers use those of convolutions.
  std::set<std::pair<bool, std::string>> filter_families;
  for (const NeededOperator& needed : needed_operators(model)) {
    const bool is_depthwise = needed.name == "DEPTHWISE_CONV_2D";
    for (const std::string& entry : linked_entries(needed, api)) {
      entries.insert(entry);
      if (is_depthwise || needed.name == "CONV_2D" || needed.name == "FULLY_CONNECTED") {
        filter_families.emplace(is_depthwise, entry.substr(needed.stem.size()));
      }
    }
  }
  uint64_t bytes = model.size() + kLoaderBytes + entries.size() * kEntryBytes;
  for (const auto& family : filter_families) {
    bytes += family.second == "_int8" ? kInt8FilterBytes : kOtherFilterBytes;
  }
  return bytes;
}

uint64_t estimate_compiled_flash(const Program& program) {
  uint64_t bytes = kSharedRoutineBytes;
  std::set<const KernelInfo*> kernels;
  std::set<std::string_view> constants;  // Equal ones are stored once.
  std::set<std::pair<int, int>> stages;  // The calls of one share their code.
  for (const Call& call : program.calls) {
    if (call.pipeline == 0 || stages.emplace(call.pipeline, call.stage).second) bytes += kCallBytes;
    if (kernels.insert(call.kernel).second) {
      bytes += is_tuned(*call.kernel) ? kTunedKernelBytes : kPortableKernelBytes;
    }
    for (const Slot& slot : call.operands) {
      if (!slot.is_constant()) continue;
      const auto* data = reinterpret_cast<const char*>(program.data(slot));
      if (constants.emplace(data, slot.bytes).second) bytes += slot.bytes;
    }
  }
  return bytes;
}

}  // namespace midge::host
