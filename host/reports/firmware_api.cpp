#include "reports/firmware_api.h"

#include <algorithm>

#include "base/text.h"
#include "midge/base/numeric.h"
#include "midge/loader/requirement.h"
#include "program/lower.h"
#include "tflm/footprint.h"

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

// What tflite::MicroInterpreter::arena_used_bytes() says, allocation by allocation.
uint32_t tflm_arena_bytes(Bytes bytes, const Program& program, tflm::Footprint footprint) {
  const auto padded = [](size_t size) { return round_up(size, tflm::kArenaAlignment); };
  const File file = file_of(bytes);
  const Model model(file);
  size_t entries = 0;
  for (Requirements all(model); all.next();) ++entries;
  size_t total = entries > tflm::kShortList ? padded(entries * footprint.entry()) : 0;

  size_t endpoints = 0;
  for (const auto* tensors : {&program.inputs, &program.outputs}) {
    for (const ProgramTensor& tensor : *tensors) {
      const StoredTensor stored = model.subgraph(0).tensor(tensor.index);
      endpoints += footprint.endpoint(stored);
      // A stored shape that is stale and too short gets a second list.
      const size_t dims = tflm::Footprint::dims(static_cast<int>(tensor.shape.size()));
      if (dims > tflm::Footprint::dims(stored)) total += padded(dims);
    }
  }
  return static_cast<uint32_t>(total + padded(endpoints) + padded(program.arena_bytes));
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
  return starts_with(word, kAdd) &&
         std::count(std::begin(kMethods), std::end(kMethods), word.substr(kAdd.size())) != 0;
}

Registrations registrations(const std::vector<NeededOperator>& operators, Api api) {
  Registrations all;
  for (const NeededOperator& needed : operators) {
    if (needed.entry.empty()) continue;
    const std::string name = api == Api::kNative ? needed.entry : resolver_method(needed.name);
    if (name.empty() || (api == Api::kTflm && needed.is_bounded)) {
      all.without_method.insert(needed.name);
    } else {
      all.names.insert(name);
    }
  }
  return all;
}

Program lower_for_api(Bytes model, const Target& target, Api api, const Options& options) {
  Program program = lower(model, target.isas, options);
  if (api == Api::kTflm) {
    const tflm::Footprint footprint(target.is_microcontroller() ? 4 : 8);
    program.arena_bytes = tflm_arena_bytes(model, program, footprint);
  }
  return program;
}

}  // namespace midge::host
