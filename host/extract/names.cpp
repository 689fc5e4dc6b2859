#include "extract/names.h"

#include <fmt/core.h>

#include "base/text.h"
#include "formats/generated_file.h"

namespace midge::host {
namespace {

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

Names::Names(std::string_view model, bool prefix_macros)
    : model_(model), prefix_macros_(prefix_macros) {
  for (char& c : model_) {
    if (!is_letter(c) && (c < '0' || c > '9')) c = '_';
  }
  if (!is_letter(model_[0])) model_.insert(0, "model_");
}

std::string Names::macro_prefix(const ExtractedLayer& layer) const {
  return fmt::format("{}{}_{}_", prefix_macros_ ? upper_case(model_) + "_" : "", layer.name,
                     layer.index);
}

std::string Names::banner() const {
  return fmt::format("// {} {} for CMSIS-NN.\n// From the model {}.\n", mark_of(Maker::kExtract),
                     MIDGE_VERSION, model_);
}

std::string Names::stem(const ExtractedLayer& layer) {
  return fmt::format("layer_{}_{}", layer.index, lower_case(layer.name));
}

std::string Names::numbered(const std::string& stem, size_t index) {
  return index == 0 ? stem : fmt::format("{}_{}", stem, index);
}

Type array_type(Type type) {
  if (type == Type::kFloat16 || type == Type::kBfloat16) return Type::kUint16;
  return type == Type::kBool || type_bits(type) < 8 ? Type::kUint8 : component_type(type);
}

}  // namespace midge::host
