#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace midge::host {

using Json = nlohmann::ordered_json;

// In ASCII, since names from a model need not be valid UTF-8 and may hold terminal controls.
inline void print_json(const Json& report) {
  fmt::print("{}\n", report.dump(2, ' ', true, Json::error_handler_t::replace));
}

}  // namespace midge::host
