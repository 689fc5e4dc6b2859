#include "formats/c_array.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>

#include "base/text.h"
#include "formats/c_lexer.h"

namespace midge::host {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::optional<uint64_t> parse_integer(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("uUlL") + 1);
  int base = text.size() > 1 && text[0] == '0' ? 8 : 10;
  if (base == 8 && !is_digit(text[1])) {
    base = text[1] == 'x' || text[1] == 'X' ? 16 : 2;
    text.remove_prefix(2);
  }
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// The bytes of a string or character literal, quotes included.
std::string unescape(std::string_view literal) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kControls = "\a\b\f\n\r\t\v";
  std::string bytes;
  const char* const end = literal.data() + literal.size() - 1;
  for (const char* at = literal.data() + 1; at < end;) {
    if (*at != '\\') {
      bytes += *at++;
      continue;
    }
    const char kind = *++at;
    unsigned value = static_cast<uint8_t>(kind);
    if (kind == 'x' && at < end) {
      at = std::from_chars(at + 1, end, value, 16).ptr;
    } else if (kind >= '0' && kind <= '7') {
      at = std::from_chars(at, at + std::min<ptrdiff_t>(3, end - at), value, 8).ptr;
    } else if (kind == '\n' || kind == '\r') {
      at += kind == '\r' && at < end && at[1] == '\n' ? 2 : 1;
      continue;
    } else {
      if (kLetters.find(kind) != std::string_view::npos) value = kControls[kLetters.find(kind)];
      ++at;
    }
    bytes += static_cast<char>(value);
  }
  return bytes;
}

// One element: a number or a character, perhaps after a cast or a minus sign.
std::optional<char> read_byte(CLexer& lexer) {
  if (lexer.accept("(")) {
    while (is_word_character(lexer.first())) lexer.advance();
    if (!lexer.accept(")")) return std::nullopt;
  }
  const bool negative = lexer.accept("-");
  std::optional<uint64_t> value = parse_integer(lexer.token());
  if (lexer.first() == '\'') {
    if (const std::string bytes = unescape(lexer.token()); bytes.size() == 1) {
      value = static_cast<uint8_t>(bytes[0]);
    }
  }
  if (!value || *value > (negative ? 128U : 255U)) return std::nullopt;
  lexer.advance();
  return static_cast<char>(negative ? 256 - *value : *value);
}

void read_initialiser(CLexer& lexer, CArray& array) {
  const bool braced = lexer.accept("{");
  lexer.accept("{");  // std::array has two.
  if (lexer.first() == '"') {
    for (; lexer.first() == '"'; lexer.advance()) array.bytes += unescape(lexer.token());
  } else {
    while (const std::optional<char> byte = read_byte(lexer)) {
      array.bytes += *byte;
      if (!lexer.accept(",")) break;
    }
  }
  const bool bare = !braced && array.name.empty();
  if (lexer.token() == (braced ? "}" : bare ? "" : ";")) return;
  array.problem = lexer.token().empty()
                      ? "the file ends before the array does"
                      : fmt::format("'{}' stands where a byte or a comma should, after {}",
                                    printable(lexer.token().substr(0, 20)),
                                    counted(array.bytes.size(), "byte"));
}

}  // namespace

std::vector<CArray> find_c_arrays(std::string_view source) {
  CLexer lexer(source);
  std::vector<CArray> arrays;
  if (is_digit(lexer.first()) || lexer.first() == '{')
    read_initialiser(lexer, arrays.emplace_back());

  CArray next;  // What the declaration in hand has shown so far.
  bool named = false;
  while (!lexer.token().empty()) {
    if (lexer.accept("[")) {
      named = true;
      next.declared_size = parse_integer(lexer.token());
      if (next.declared_size) lexer.advance();
      if (lexer.token() != "]") next.declared_size.reset();
    } else if (lexer.accept("=") || lexer.first() == '{') {
      const char opening = lexer.first();
      if (opening == '{' || opening == '"') read_initialiser(lexer, next);
      if (!next.bytes.empty()) arrays.push_back(std::move(next));
      next = {};
      named = false;
    } else if (lexer.accept(";")) {
      next = {};
      named = false;
    } else {
      if (!named && is_word_character(lexer.first())) next.name = lexer.token();
      lexer.advance();
    }
  }
  return arrays;
}

}  // namespace midge::host
