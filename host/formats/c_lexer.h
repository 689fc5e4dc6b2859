#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string_view>

namespace midge::host {

inline bool is_word_character(char c) {
  return std::isalnum(static_cast<uint8_t>(c)) != 0 || c == '_';
}

// Splits C or C++ source into words, numbers, quoted literals and single characters. Comments and
// preprocessor lines are skipped.
class CLexer {
 public:
  explicit CLexer(std::string_view source) : source_(source) {
    if (source_.substr(0, 3) == "\xef\xbb\xbf") end_ = 3;
    advance();
  }

  // Empty at the end of the source.
  std::string_view token() const { return source_.substr(start_, end_ - start_); }
  char first() const { return start_ < end_ ? source_[start_] : '\0'; }

  bool accept(std::string_view wanted) {
    if (token() != wanted) return false;
    advance();
    return true;
  }

  void advance() {
    skip_blanks();
    start_ = end_;
    if (end_ == source_.size()) return;
    const char opening = source_[end_++];
    if (is_word_character(opening)) {
      while (end_ < source_.size() && is_word_character(source_[end_])) ++end_;
    } else if (opening == '"' || opening == '\'') {
      skip_past(opening);
    }
  }

 private:
  void skip_blanks() {
    while (end_ < source_.size()) {
      const std::string_view next = source_.substr(end_, 2);
      if (next == "/*") {
        end_ = std::min(source_.find("*/", end_ + 2), source_.size() - 2) + 2;
      } else if (next == "//" || next[0] == '#') {
        skip_past('\n');
      } else if (std::isspace(static_cast<uint8_t>(next[0])) != 0 || next[0] == '\\') {
        ++end_;
      } else {
        return;
      }
    }
  }

  // Goes past `closing` or the end of the line, minding backslashes.
  void skip_past(char closing) {
    while (end_ < source_.size()) {
      const char c = source_[end_++];
      if (c == closing || c == '\n' || c == '\r') return;
      if (c == '\\')
        end_ = std::min(end_ + (source_.substr(end_, 2) == "\r\n" ? 2 : 1), source_.size());
    }
  }

  std::string_view source_;
  size_t start_ = 0;
  size_t end_ = 0;
};

}  // namespace midge::host
