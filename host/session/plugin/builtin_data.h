#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "midge/model/flatbuffer.h"
#include "midge/model/option_tables.h"

namespace midge::host {

// The table that a builtin operator's struct is made from. Null if it has no struct.
const OptionTable* option_table_of(std::string_view operation);

// A builtin operator's options as the C struct that plugins read. Empty if it has no such struct.
std::vector<uint8_t> builtin_data(std::string_view operation, Table options);

// False for the operators that have a struct which builtin_data() does not make.
bool has_known_builtin_data(std::string_view operation);

}  // namespace midge::host
