// Compares the operators that a user's firmware lists with those that a model needs.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "program/needed_operators.h"
#include "reports/check/finding.h"
#include "reports/firmware_api.h"

namespace midge::host {

// What some source files say about operators. Preprocessor lines are skipped, not obeyed.
class SourceCheck {
 public:
  // Throws Error if the file is not text.
  void read(const std::string& path);

  // Empty if the files list no operators.
  std::optional<Api> api() const { return api_; }
  // Whether they have this string literal, as they do to register a custom operator of their own.
  bool quotes(const std::string& name) const { return literals_.count('"' + name + '"') != 0; }

  Findings compare(const std::vector<NeededOperator>& needed) const;

 private:
  class Tokens;

  void read_resolver(const Tokens& tokens);
  void read_native_list(const Tokens& tokens);
  std::vector<std::string> as_code(const std::set<std::string>& names) const;

  std::optional<Api> api_;
  std::set<std::string> listed_;  // As registrations() names them.
  bool lists_all_ = false;
  std::string receiver_ = "resolver.";
  std::vector<size_t> capacities_;  // Of each MicroMutableOpResolver<N>. 0 if N is not a number.
  size_t custom_count_ = 0;         // AddCustom() calls.
  std::set<std::string> literals_;
};

}  // namespace midge::host
