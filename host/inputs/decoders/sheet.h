// A sensor log or a spreadsheet: its samples, apart from the titles, headings and comments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "inputs/decoders/csv.h"

namespace midge::host {

using Columns = std::vector<size_t>;

struct Sheet {
  char delimiter = ',';
  size_t width = 0;
  CsvRow headings;                 // No cells if the file has none.
  std::vector<CsvRow> rows;        // At least one.
  std::vector<std::string> notes;  // On lines that were skipped, and might be taken for samples.

  // For a message: the column's heading, or else its number from 1.
  std::string name(size_t column) const;
  // "x, y, z", or "p0 to p783".
  std::string names(const Columns& columns) const;

  // Row by row. Throws Error, naming the line, at a cell that is missing, is no number or could be
  // two different ones.
  std::vector<double> numbers(const Columns& columns) const;
};

// Throws Error, naming the line, at a row that may or may not be a sample.
Sheet parse_sheet(std::string_view file);

// Whether it is what a program or a spreadsheet writes for want of a number, such as NaN or #N/A.
bool is_missing_value(std::string_view cell);

}  // namespace midge::host
