#include "io/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace midge::host {

std::string printable(std::string_view text) {
  std::string result;
  int continuations = 0;  // How many more bytes the current UTF-8 character has.
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    // The C1 controls are 0x80 to 0x9f, on their own or encoded after 0xc2.
    const bool starts_c1 =
        byte == 0xc2 && i + 1 < text.size() && static_cast<uint8_t>(text[i + 1]) < 0xa0;
    const bool continues = byte >= 0x80 && byte < 0xc0 && continuations > 0;
    if (byte < 0x20 || (byte >= 0x7f && byte < 0xc0 && !continues) || starts_c1) {
      result += fmt::format("\\x{:02x}", byte);
      continuations = 0;
    } else {
      result += text[i];
      continuations =
          continues ? continuations - 1 : (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
    }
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

std::string grouped(uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string file_argument(const std::string& path) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-./").find(letter) != std::string::npos;
  };
  std::string word = starts_with(path, "-") ? "./" + path : path;
  if (std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace midge::host
