// Text as rows of cells, whichever character separates them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace midge::host {

struct CsvRow {
  size_t line = 0;  // Where it starts, from 1.
  // Trimmed, and without the empty ones at the end. So a line such as ",," has none.
  std::vector<std::string> cells;

  std::string_view cell(size_t column) const {
    if (column >= cells.size()) return "";
    return cells[column];
  }
};

struct Csv {
  char delimiter = ',';
  std::vector<CsvRow> rows;  // Without the blank lines.
};

// Finds whether commas, semicolons, tabs, bars or spaces separate the cells, and leaves out the
// time that a serial terminal puts before each line. Throws Error at a quote that is never closed.
Csv parse_csv(std::string_view file);

// Takes either a point or a comma as the decimal mark.
std::optional<double> number_in(std::string_view cell);

}  // namespace midge::host
