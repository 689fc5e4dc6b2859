#include "compiler/emit/like_steps.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "compiler/emit/c_text.h"
#include "compiler/emit/params.h"
#include "compiler/queries/uses.h"
#include "program/kernel_name.h"

namespace midge::host {
namespace {

constexpr size_t kFewestLikeSteps = 16;

std::optional<int32_t> whole_number(const std::string& literal) {
  int32_t value = 0;
  const char* const end = literal.data() + literal.size();
  const auto [rest, error] = std::from_chars(literal.data(), end, value);
  return error == std::errc() && rest == end ? std::optional(value) : std::nullopt;
}

// Everything that like steps have in common, besides their kernel.
std::string likeness(const ProgramStep& step) {
  std::string text;
  for (const ProgramMemory& memory : step.operands)
    text += memory.is_absent() ? "-," : fmt::format("{},", memory.bytes);
  for (const Field& field : print_params(step).fields)
    text += whole_number(field.literal) ? "," : field.literal + ",";
  return text;
}

void find_differences(LikeSteps& group) {
  std::vector<std::vector<Field>> fields;
  fields.reserve(group.steps.size());
  for (const ProgramStep* step : group.steps) fields.push_back(print_params(*step).fields);
  group.rows.resize(fields.size());
  for (size_t i = 0; i < fields.front().size(); ++i) {
    const Field& first = fields.front()[i];
    const auto is_same = [&](const auto& other) { return other[i].literal == first.literal; };
    if (std::all_of(fields.begin(), fields.end(), is_same)) continue;
    group.fields.push_back(first.path);
    for (size_t row = 0; row < fields.size(); ++row)
      group.rows[row].push_back(whole_number(fields[row][i].literal).value_or(0));
  }
}

}  // namespace

std::vector<LikeSteps> find_like_steps(const Program& program) {
  std::map<std::pair<const KernelInfo*, std::string>, size_t> places;
  std::vector<LikeSteps> groups;
  for (const ProgramStep& step : program.steps) {
    if (step.pipeline != 0 || is_control_flow(step) || step.kernel->reflection->returns_outcome)
      continue;
    const auto [place, is_new] = places.try_emplace({step.kernel, likeness(step)}, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].steps.push_back(&step);
  }
  const auto is_small = [](const LikeSteps& like) { return like.steps.size() < kFewestLikeSteps; };
  groups.erase(std::remove_if(groups.begin(), groups.end(), is_small), groups.end());
  for (LikeSteps& group : groups) find_differences(group);
  return groups;
}

std::string print_like_steps(const LikeSteps& group, const std::string& name) {
  const ProgramStep& first = *group.steps.front();
  std::vector<std::string> parameters = {group.fields.empty() ? "int /*row*/" : "int row"};
  std::vector<std::string> arguments = {"params"};
  for (size_t i = 0; i < first.operands.size(); ++i) {
    const bool is_absent = first.operands[i].is_absent();
    arguments.push_back(is_absent ? "nullptr" : fmt::format("operand_{}", i));
    if (is_absent) continue;
    parameters.push_back(fmt::format("{}{}* {}", first.writes(i) ? "" : "const ",
                                     c_type(first.kernel->reflection->operand_types[i]),
                                     arguments.back()));
  }

  std::string table;
  std::string changes;
  if (!group.fields.empty()) {
    std::vector<std::string> rows;
    rows.reserve(group.rows.size());
    for (const auto& row : group.rows) rows.push_back(fmt::format("{{{}}}", fmt::join(row, ",")));
    table = fmt::format("const int32_t {}_rows[][{}] = {{\n{}\n}};\n", name, group.fields.size(),
                        wrap_list(rows, "    "));
  }
  for (size_t i = 0; i < group.fields.size(); ++i)
    changes += fmt::format("  params.{} = {}_rows[row][{}];\n", group.fields[i], name, i);
  return fmt::format(
      R"(
// {} like steps share this function. Each has a row of the numbers in which they differ.
{}MIDGE_NOINLINE void {}({}) {{
  using Kernel = {};
  {}Kernel::Params params = {};
{}  Kernel::run({});
}}
)",
      group.steps.size(), table, name, fmt::join(parameters, ", "), kernel_name(*first.kernel),
      changes.empty() ? "static constexpr " : "", indented(print_params(first).initializer),
      changes, fmt::join(arguments, ", "));
}

}  // namespace midge::host
