#include "compiler/emit/c_text.h"

#include <fmt/ranges.h>

#include <cmath>
#include <string_view>

#include "base/text.h"
#include "midge/base/memory.h"
#include "midge/base/numeric.h"

namespace midge::host {
namespace {

constexpr size_t kColumns = 100;
constexpr size_t kLongestComment = 60;

class LineFiller {
 public:
  explicit LineFiller(std::string indent) : indent_(std::move(indent)) {}

  void add(const std::string& item) {
    if (text_.empty() || text_.size() - line_start_ + item.size() + 2 > kColumns) {
      if (!text_.empty()) text_ += '\n';
      line_start_ = text_.size();
      text_ += indent_;
    } else {
      text_ += ' ';
    }
    text_ += item;
    text_ += ',';
  }
  std::string take() { return std::move(text_); }

 private:
  std::string indent_;
  std::string text_;
  size_t line_start_ = 0;
};

template <class T>
std::string elements_of(const uint8_t* bytes, size_t size) {
  LineFiller lines("    ");
  for (size_t i = 0; i < size / sizeof(T); ++i) {
    const T value = load_unaligned<T>(bytes, i);
    if constexpr (kIsFloat<T>) {
      lines.add(float_literal(value, kIsSame<T, float>));
    } else if constexpr (kIsSame<T, uint64_t>) {
      lines.add(std::to_string(value) + "U");
    } else {
      lines.add(integer_literal(value));
    }
  }
  return lines.take();
}

}  // namespace

const char* c_type(Type type) {
  // clang-format off
  switch (type) {
    case Type::kFloat32: case Type::kComplex64: return "float";
    case Type::kFloat64: case Type::kComplex128: return "double";
    case Type::kInt8: return "int8_t";
    case Type::kInt16: return "int16_t";
    case Type::kInt32: return "int32_t";
    case Type::kInt64: return "int64_t";
    case Type::kUint16: case Type::kFloat16: case Type::kBfloat16: return "uint16_t";
    case Type::kUint32: return "uint32_t";
    case Type::kUint64: return "uint64_t";
    case Type::kBool: return "bool";
    default: return "uint8_t";
  }
  // clang-format on
}

std::string float_literal(double value, bool is_float) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  // fmt gives the shortest digits that read back as the same value.
  std::string text = is_float ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return is_float ? text + "f" : text;
}

std::string integer_literal(int64_t value) {
  return value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
}

std::string array_elements(const uint8_t* bytes, size_t size, Type type) {
  // clang-format off
  switch (type) {
    case Type::kFloat32: return elements_of<float>(bytes, size);
    case Type::kFloat64: return elements_of<double>(bytes, size);
    case Type::kInt8: return elements_of<int8_t>(bytes, size);
    case Type::kInt16: return elements_of<int16_t>(bytes, size);
    case Type::kInt32: return elements_of<int32_t>(bytes, size);
    case Type::kInt64: return elements_of<int64_t>(bytes, size);
    case Type::kUint16: return elements_of<uint16_t>(bytes, size);
    case Type::kUint32: return elements_of<uint32_t>(bytes, size);
    case Type::kUint64: return elements_of<uint64_t>(bytes, size);
    default: return elements_of<uint8_t>(bytes, size);
  }
  // clang-format on
}

std::string wrap_list(const std::vector<std::string>& items, const std::string& indent) {
  LineFiller lines(indent);
  for (const std::string& item : items) lines.add(item);
  return lines.take();
}

std::string block_comment(const std::vector<std::string>& sentences) {
  if (sentences.empty()) return "";
  const std::string words = fmt::format("{} */", fmt::join(sentences, " "));
  return "/*" + wrap_words(words, " * ", kColumns).substr(2);
}

std::string indented(const std::string& text) {
  std::string result;
  for (const char letter : text)
    result += letter == '\n' ? std::string("\n  ") : std::string(1, letter);
  return result;
}

std::string comment_text(const std::string& text) {
  // A star could end a comment, a backslash continue it, and question marks make a trigraph.
  constexpr std::string_view kUnsafe = "*\\?";
  std::string safe = text.substr(0, kLongestComment);
  for (char& letter : safe) {
    if (letter < ' ' || letter > '~' || kUnsafe.find(letter) != std::string_view::npos)
      letter = '_';
  }
  return text.size() > safe.size() ? safe + "..." : safe;
}

}  // namespace midge::host
