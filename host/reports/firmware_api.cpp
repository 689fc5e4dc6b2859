#include "reports/firmware_api.h"

#include <algorithm>

#include "analysis/lower.h"
#include "io/text.h"
#include "midge/base/numeric.h"
#include "midge/loader/requirement.h"

namespace midge::host {
namespace {

constexpr std::string_view kAdd = "Add";

#define MIDGE_TFLM_BUILTIN(method, ...) #method,
#define MIDGE_TFLM_NAMED MIDGE_TFLM_BUILTIN
#define MIDGE_TFLM_CUSTOM MIDGE_TFLM_BUILTIN
#define MIDGE_TFLM_SIGNAL MIDGE_TFLM_BUILTIN
#define MIDGE_TFLM_DRIVEN MIDGE_TFLM_BUILTIN
constexpr std::string_view kMethods[] = {
#include "tflm/include/midge_tflm/methods.def"
};

// The most that tflite::MicroInterpreter keeps in the arena beside what the load does: a copy of
// the operator list, and a TfLiteTensor with its shape and quantisation for each input and output.
uint32_t tflm_allowance(Bytes bytes, const Program& program, size_t pointer_bytes) {
  const size_t entry_bytes = 4 * pointer_bytes;
  const size_t tensor_bytes = 120 + 12 * pointer_bytes;
  constexpr size_t kScaleBytes = sizeof(float) + sizeof(int32_t);

  const File file = {bytes.data(), static_cast<uint32_t>(bytes.size()), false};
  const Model model(file);
  size_t total = 0;
  for (Requirements all(model); all.next();) total += entry_bytes;
  for (const auto* tensors : {&program.inputs, &program.outputs}) {
    for (const ProgramTensor& tensor : *tensors) {
      total += tensor_bytes + kScaleBytes * tensor.scale_count;
    }
  }
  return round_up(static_cast<uint32_t>(total), 16);
}

}  // namespace

// A method is named after its operator, but for case, separators and a custom one's prefix.
std::string resolver_method(std::string_view operator_name) {
  for (const std::string_view prefix : {"Signal", "TFLM_", "TFLite_"}) {
    if (operator_name.substr(0, prefix.size()) != prefix) continue;
    operator_name.remove_prefix(prefix.size());
  }
  std::string letters = lower_case(operator_name);
  const auto is_separator = [](char letter) { return letter == '_' || letter == '-'; };
  letters.erase(std::remove_if(letters.begin(), letters.end(), is_separator), letters.end());
  for (const std::string_view method : kMethods) {
    if (lower_case(method) == letters) return std::string(kAdd).append(method);
  }
  return "";
}

bool is_resolver_method(std::string_view word) {
  return word.substr(0, kAdd.size()) == kAdd &&
         std::count(std::begin(kMethods), std::end(kMethods), word.substr(kAdd.size())) != 0;
}

Registrations registrations(const std::vector<NeededOperator>& operators, Api api) {
  Registrations all;
  for (const NeededOperator& needed : operators) {
    if (needed.entry.empty()) continue;
    const std::string name = api == Api::kNative ? needed.entry : resolver_method(needed.name);
    if (name.empty()) {
      all.without_method.insert(needed.name);
    } else {
      all.names.insert(name);
    }
  }
  return all;
}

Program lower_for_api(Bytes model, const Target& target, Api api) {
  Program program = lower(model, target.isas);
  if (api == Api::kTflm) {
    program.arena_bytes += tflm_allowance(model, program, target.board.bare_metal() ? 4 : 8);
  }
  return program;
}

}  // namespace midge::host
