#include "cli/flags/signature_choice.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "load/model_edit.h"
#include "midge/error.h"
#include "program/lower.h"

namespace midge::host {
namespace {

// Each takes a load to judge. Past this, the user is left to name one.
constexpr int32_t kMostSignaturesToTry = 64;

bool loads(Bytes model, const char* signature) {
  Options options;
  options.signature = signature;
  try {
    lower(model, IsaSet(), options);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::string leave_out_refused_signatures(std::vector<uint8_t>& model,
                                         const std::string& signature) {
  const Bytes bytes(model.data(), model.size());
  const File file = file_of(bytes);
  if (!signature.empty() || !Model::has_identifier(file)) return "";
  const Model stored(file);
  const int32_t count = stored.signature_count();
  if (count < 2 || count > kMostSignaturesToTry || loads(bytes, nullptr)) return "";

  std::vector<std::string> usable;
  std::vector<std::string> refused;
  std::vector<int32_t> emptied;
  bool is_main_refused = false;
  for (int32_t i = 0; i < count; ++i) {
    const Signature each = stored.signature(i);
    if (loads(bytes, each.name())) {
      usable.push_back(printable(each.name()));
    } else if (each.subgraph() == 0) {
      is_main_refused = true;
    } else {
      refused.push_back(printable(each.name()));
      emptied.push_back(each.subgraph());
    }
  }
  // The file of a signature whose subgraph does not exist is damaged, and the load will say so.
  for (const int32_t subgraph : emptied) stored.subgraph(subgraph);
  if (file.damaged) return "";
  model = with_empty_subgraphs(model, emptied);
  if (is_main_refused && !usable.empty()) {
    return fmt::format(
        "With the file's shapes the main graph cannot be loaded, but --signature can choose one "
        "that can: {}.",
        fmt::join(usable, ", "));
  }
  if (is_main_refused || refused.empty()) return "";
  return fmt::format(
      "These signatures are left out, since they cannot run: {}. 'midge check --signature NAME' "
      "says why. Firmware must set Options::signature, or load the model that 'midge embed' "
      "writes.",
      fmt::join(refused, ", "));
}

std::vector<uint8_t> without_refused_signatures(std::vector<uint8_t> model,
                                                const std::string& signature) {
  const std::string note = leave_out_refused_signatures(model, signature);
  if (!note.empty()) fmt::print(stderr, "midge: {}\n", note);
  return model;
}

}  // namespace midge::host
