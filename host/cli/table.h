#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace midge::host {

using TableRow = std::vector<std::string>;

// Lines of aligned columns. `alignment` has '<' or '>' for each column. Cells are made printable.
std::string format_table(std::string_view alignment, const std::vector<TableRow>& rows,
                         std::string_view indent = "");

}  // namespace midge::host
