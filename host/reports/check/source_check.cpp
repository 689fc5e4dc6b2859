#include "reports/check/source_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>

#include "base/file.h"
#include "base/text.h"
#include "formats/c_lexer.h"
#include "formats/file_kind.h"
#include "midge/error.h"
#include "midge/loader/catalog.h"

namespace midge::host {
namespace {

bool is_native_entry(std::string_view word) {
  return std::any_of(catalog().begin(), catalog().end(), [word](const CatalogRow& row) {
    return row.is_typed() ? starts_with(word, std::string(row.name) + '_') : word == row.name;
  });
}

using Names = std::set<std::string>;

Names difference(const Names& all, const Names& except) {
  Names rest;
  std::set_difference(all.begin(), all.end(), except.begin(), except.end(),
                      std::inserter(rest, rest.end()));
  return rest;
}

}  // namespace

// The latest token is [0], and the one before it [1].
class SourceCheck::Tokens {
 public:
  void push(std::string_view token) {
    std::copy_backward(latest_.begin(), latest_.end() - 1, latest_.end());
    latest_[0] = token;
  }
  std::string_view operator[](size_t age) const { return latest_[age]; }

  // What the token of that age is a member of, with its "." or "->". Empty if it is no member.
  std::string receiver_of(size_t age) const {
    const bool is_arrow = latest_[age + 1] == ">" && latest_[age + 2] == "-";
    if (!is_arrow && latest_[age + 1] != ".") return "";
    const std::string_view object = latest_[age + (is_arrow ? 3 : 2)];
    const bool is_named = !object.empty() && is_word_character(object[0]);
    return std::string(is_named ? object : "resolver") + (is_arrow ? "->" : ".");
  }

 private:
  std::array<std::string_view, 10> latest_;
};

void SourceCheck::read(const std::string& path) {
  const std::string source = read_file(path);
  if (const FileKind kind = identify(source); kind.use != Use::kText) {
    throw Error(fmt::format("{} is {}. Give --source the C++ files that list the operators. {}",
                            path, kind.name, kind.advice));
  }
  Tokens tokens;
  for (CLexer lexer(source); !lexer.token().empty(); lexer.advance()) {
    tokens.push(lexer.token());
    if (lexer.first() == '"') literals_.emplace(lexer.token());
    read_resolver(tokens);
    read_native_list(tokens);
  }
}

void SourceCheck::read_resolver(const Tokens& tokens) {
  constexpr std::string_view kBuiltin = "BuiltinOperator_";
  if (tokens[0] == "AllOpsResolver") {
    lists_all_ = true;
  } else if (tokens[2] == "MicroMutableOpResolver" && tokens[1] == "<") {
    std::from_chars(tokens[0].data(), tokens[0].data() + tokens[0].size(),
                    capacities_.emplace_back());
  } else if (tokens[0] == "(" && starts_with(tokens[1], "Add") && !tokens.receiver_of(1).empty()) {
    if (is_resolver_method(tokens[1])) {
      listed_.emplace(tokens[1]);
    } else if (tokens[1] == "AddCustom") {
      ++custom_count_;
    } else if (tokens[1] != "AddBuiltin") {
      return;
    }
    receiver_ = tokens.receiver_of(1);
  } else if (starts_with(tokens[0], kBuiltin) &&
             (tokens[2] == "AddBuiltin" || tokens[5] == "AddBuiltin")) {  // With "tflite::".
    const std::string method = resolver_method(tokens[0].substr(kBuiltin.size()));
    if (!method.empty()) listed_.insert(method);
  } else {
    return;
  }
  api_ = Api::kTflm;
}

void SourceCheck::read_native_list(const Tokens& tokens) {
  if (tokens[1] == "all_operators" && tokens[0] == "(") {
    lists_all_ = true;
  } else if (tokens[3] == "ops" && tokens[2] == ":" && is_native_entry(tokens[0])) {
    listed_.emplace(tokens[0]);
  } else {
    return;
  }
  api_ = Api::kNative;
}

std::vector<std::string> SourceCheck::as_code(const std::set<std::string>& names) const {
  std::vector<std::string> lines;
  lines.reserve(names.size());
  for (const std::string& name : names) {
    lines.push_back(starts_with(name, "Add") ? fmt::format("{}{}();", receiver_, name)
                                             : fmt::format("midge::ops::{},", name));
  }
  return lines;
}

Findings SourceCheck::compare(const std::vector<NeededOperator>& needed) const {
  const auto [wanted, without_method] = registrations(needed, api_.value_or(Api::kTflm));
  if (!api_) {
    return {{Severity::kUnknown, "no_operator_list",
             "The source lists no operators. Give --source the file that does, which may be a "
             "library's or the header from 'midge embed'. A resolver for this model needs:",
             as_code(wanted)}};
  }
  if (lists_all_) {
    if (!without_method.empty()) return {};
    return {{Severity::kWarning, "all_operators",
             "The source links every operator. To save flash, list only these:", as_code(wanted)}};
  }

  Findings findings;
  if (!without_method.empty()) {
    findings.push_back({Severity::kProblem,
                        "no_resolver_method",
                        "TFLM's resolver has no method for these operators. Use "
                        "tflite::AllOpsResolver, or the native API with 'midge embed':",
                        {without_method.begin(), without_method.end()}});
  }
  const Names missing = difference(wanted, listed_);
  if (!missing.empty()) {
    findings.push_back({Severity::kProblem, "unlisted_operators",
                        fmt::format("The source leaves out {} that the model needs. Add:",
                                    counted(missing.size(), "operator")),
                        as_code(missing)});
  }
  // With several resolvers, there is no telling which call is for which.
  // AddEthosU() takes no room on a chip without one.
  const size_t slots = listed_.size() + custom_count_ + missing.size() -
                       difference(listed_, wanted).count("AddEthosU");
  if (capacities_.size() == 1 && capacities_[0] != 0 && capacities_[0] < slots) {
    findings.push_back({Severity::kProblem,
                        "resolver_size",
                        fmt::format("The resolver has room for {}, and needs {}. Declare it as:",
                                    counted(capacities_[0], "operator"), slots),
                        {fmt::format("tflite::MicroMutableOpResolver<{}>", slots)}});
  }
  if (const Names unused = difference(listed_, wanted); !unused.empty()) {
    findings.push_back({Severity::kWarning, "unused_operators",
                        fmt::format("The source lists {} that this model does not use. Unless "
                                    "another model does, save flash and drop:",
                                    counted(unused.size(), "operator")),
                        as_code(unused)});
  }
  return findings;
}

}  // namespace midge::host
