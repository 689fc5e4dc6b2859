#include "cli/values.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <map>

#include "cli/command.h"
#include "compiler/emit/emit.h"
#include "io/text.h"
#include "midge/error.h"

namespace midge::host {

double parse_number(std::string_view option, const std::string& text, double least, double most) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !(value >= least && value <= most)) {
    throw UsageError(
        fmt::format("{}: '{}' is not a number from {:g} to {:g}", option, text, least, most));
  }
  return value;
}

int parse_whole_number(std::string_view option, const std::string& text, int least, int most) {
  const double value = parse_number(option, text, least, most);
  if (value != std::floor(value)) {
    throw UsageError(fmt::format("{}: '{}' is not a whole number", option, text));
  }
  return static_cast<int>(value);
}

size_t parse_size(std::string_view option, const std::string& text) {
  const std::map<std::string, double> units = {{"", 1},         {"b", 1},         {"k", 1 << 10},
                                               {"kb", 1 << 10}, {"kib", 1 << 10}, {"m", 1 << 20},
                                               {"mb", 1 << 20}, {"mib", 1 << 20}};
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const auto unit = units.find(lower_case(trim(end)));
  const double bytes = unit != units.end() ? number * unit->second : 0;
  if (!(bytes >= 1 && bytes <= UINT32_MAX)) {
    throw UsageError(
        fmt::format("{}: '{}' is not a size such as 20000, 64K or 1.5M", option, text));
  }
  return static_cast<size_t>(bytes);
}

void check_c_name(std::string_view option, const std::string& text) {
  try {
    check_name(text);
  } catch (const Error& error) {
    throw UsageError(fmt::format("{}: {}", option, error.what()));
  }
}

}  // namespace midge::host
