#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/system.h"

namespace midge::host {

// The text with its control characters as \xNN, and its invisible ones as \uNNNN, so that it can
// neither steer a terminal nor reorder or hide what a reader sees.
std::string printable(std::string_view text);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

inline bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

inline bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

// The lines of a text file, whichever system ended them, without a byte-order mark.
std::vector<std::string_view> split_lines(std::string_view file);

// The text as whole lines of at most `columns`, each of which starts with `indent`.
std::string wrap_words(std::string_view text, std::string_view indent, size_t columns);

// "7,212,588"
std::string grouped(uint64_t number);
// "1 row", "3 rows"
std::string counted(uint64_t number, std::string_view noun);

// The path as one word of a command in the system's shell, which is not taken for an option.
std::string file_argument(const std::string& path, System system = kThisSystem);

}  // namespace midge::host
