#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace midge::host {

namespace {

struct Character {
  char32_t code;
  size_t bytes;  // 0 if the text does not start with a character of UTF-8.
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const size_t bytes = 1 + (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
  if (lead < 0xc2 || lead > 0xf4 || bytes > text.size()) return {lead, 0};
  char32_t code = lead & (0x7f >> bytes);
  for (size_t i = 1; i < bytes; ++i) {
    if ((text[i] & 0xc0) != 0x80) return {lead, 0};
    code = code << 6 | (text[i] & 0x3f);
  }
  constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};  // Less has a shorter form.
  return {code, code >= kLeast[bytes] ? bytes : 0};
}

// Unicode's Default_Ignorable_Code_Point, which has the controls of bidirectional text, and the
// separators of lines and paragraphs and the marks of annotations beside them.
bool is_invisible(char32_t code) {
  constexpr std::pair<char32_t, char32_t> kRanges[] = {
      {0xad, 0xad},       {0x34f, 0x34f},    {0x61c, 0x61c},   {0x115f, 0x1160}, {0x17b4, 0x17b5},
      {0x180b, 0x180f},   {0x200b, 0x200f},  {0x2028, 0x202e}, {0x2060, 0x206f}, {0x3164, 0x3164},
      {0xfe00, 0xfe0f},   {0xfeff, 0xfeff},  {0xffa0, 0xffa0}, {0xfff0, 0xfffb}, {0x1bca0, 0x1bca3},
      {0x1d173, 0x1d17a}, {0xe0000, 0xe0fff}};
  return std::any_of(std::begin(kRanges), std::end(kRanges), [code](const auto& range) {
    return code >= range.first && code <= range.second;
  });
}

// Joiners and variation selectors are part of the spelling of Persian, of Hindi and of emoji.
bool shapes_a_letter(char32_t code) {
  return code == 0x200c || code == 0x200d || (code >= 0xfe00 && code <= 0xfe0f);
}

// Double quotes are the only ones that PowerShell and cmd share. The backtick escapes what
// PowerShell would act on within them, its curly quotes included, and does no harm in cmd.
std::string windows_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (; !text.empty(); text.remove_prefix(1)) {
    const char32_t code = first_character(text).code;
    if (code == '$' || code == '`' || (code >= 0x201c && code <= 0x201e)) quoted += '`';
    if (code == '"') quoted += '"';
    quoted += text[0];
  }
  return quoted + '"';
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    const std::string_view character = text.substr(0, std::max<size_t>(bytes, 1));
    const bool follows_ascii = result.empty() || static_cast<uint8_t>(result.back()) < 0x80;
    if (bytes == 0 || code < 0x20 || (code >= 0x7f && code < 0xa0)) {
      for (const char byte : character)
        result += fmt::format("\\x{:02x}", static_cast<uint8_t>(byte));
    } else if (is_invisible(code) && (follows_ascii || !shapes_a_letter(code))) {
      const auto number = static_cast<uint32_t>(code);
      result += code > 0xffff ? fmt::format("\\U{:08x}", number) : fmt::format("\\u{:04x}", number);
    } else {
      result += character;
    }
    text.remove_prefix(character.size());
  }
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return result;
}

std::vector<std::string_view> split_lines(std::string_view file) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (starts_with(file, kByteOrderMark)) file.remove_prefix(3);
  std::vector<std::string_view> lines;
  while (!file.empty()) {
    const size_t end = std::min(file.find_first_of("\r\n"), file.size());
    lines.push_back(file.substr(0, end));
    file.remove_prefix(std::min(end + (file.substr(end, 2) == "\r\n" ? 2 : 1), file.size()));
  }
  return lines;
}

std::string wrap_words(std::string_view text, std::string_view indent, size_t columns) {
  const size_t room = columns - indent.size();
  std::string lines;
  while (!text.empty()) {
    size_t end = text.size() <= room ? text.size() : text.rfind(' ', room);
    if (end == std::string_view::npos) end = std::min(text.find(' '), text.size());
    lines.append(indent).append(text.substr(0, end)) += '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string grouped(uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string file_argument(const std::string& path, System system) {
  const std::string_view marks = system == System::kWindows ? "_-./\\:" : "_-./";
  const auto is_plain = [&](unsigned char letter) {
    return std::isalnum(letter) != 0 || marks.find(letter) != std::string::npos;
  };
  std::string word = starts_with(path, "-") ? "./" + path : path;
  if (std::all_of(word.begin(), word.end(), is_plain)) return word;
  if (system == System::kWindows) return windows_quoted(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace midge::host
