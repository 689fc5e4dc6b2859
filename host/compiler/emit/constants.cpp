#include "compiler/emit/constants.h"

#include <fmt/format.h>

#include "compiler/emit/c_text.h"

namespace midge::host {

std::string ConstantPool::name_of(const ProgramMemory& constant, Type type,
                                  const std::string& user) {
  const uint8_t* bytes = program_.data(constant);
  const std::string_view content(reinterpret_cast<const char*>(bytes), constant.bytes);
  const auto [entry, is_new] =
      names_.try_emplace({type, content}, fmt::format("{}_constant_{}", prefix_, names_.size()));
  const std::string& name = entry->second;
  if (!is_new) return name;

  const std::string elements = array_elements(bytes, constant.bytes, type);
  declarations_ += fmt::format("extern const {} {}[];\n", c_type(type), name);
  // C has no empty arrays.
  definitions_ += fmt::format("\n/* {} */\nCONSTANT {} {}[] = {{\n{}\n}};\n", user, c_type(type),
                              name, elements.empty() ? "    0," : elements);
  return name;
}

}  // namespace midge::host
