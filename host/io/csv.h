#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace midge::host {

// The numbers of a sensor log or a spreadsheet.
struct Table {
  std::vector<double> values;         // Row by row.
  std::vector<std::string> names;     // Of the columns that were taken: a heading, or a number.
  std::vector<std::string> left_out;  // Of the others.

  size_t columns() const { return names.size(); }
  size_t rows() const { return values.size() / columns(); }
};

// Reads cells that are separated by commas, semicolons, tabs or spaces, below any title and
// headings. `wanted` lists columns by heading or by number from 1. If it is empty, all are taken
// but those that hold text, times or row numbers. Throws Error, naming the line, at a cell that is
// missing, is no number or could be two different ones, and at a row of totals.
Table parse_csv(std::string_view file, const std::vector<std::string>& wanted);

}  // namespace midge::host
