#include "inputs/decoders/sheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "midge/error.h"

namespace midge::host {
namespace {

using Rows = std::vector<CsvRow>;

// One character for each cell: '1' for a number and 'a' for anything else.
std::string pattern(const CsvRow& row) {
  std::string marks;
  for (const std::string& cell : row.cells) marks += number_in(cell) ? '1' : 'a';
  return marks;
}

// The pattern that holds most of the numbers.
std::string data_pattern(const Rows& rows) {
  std::map<std::string, size_t> numbers;
  for (const CsvRow& row : rows) {
    const std::string marks = pattern(row);
    numbers[marks] += std::count(marks.begin(), marks.end(), '1');
  }
  const auto best =
      std::max_element(numbers.begin(), numbers.end(),
                       [](const auto& a, const auto& b) { return a.second < b.second; });
  if (best == numbers.end() || best->second == 0) {
    throw Error("there are no rows of numbers in this text; a table has a sample on each line");
  }
  return best->first;
}

// What a spreadsheet saves for a formula that failed, such as #DIV/0!, #NAME? or #N/A.
bool is_failed_formula(std::string_view cell) {
  if (cell == "#N/A") return true;
  return cell.size() > 2 && cell[0] == '#' && (cell.back() == '!' || cell.back() == '?') &&
         cell.find_first_of("abcdefghijklmnopqrstuvwxyz ") == std::string_view::npos;
}

bool is_empty(const CsvRow& row) { return row.cells.empty(); }

bool is_comment(const CsvRow& row) {
  return starts_with(row.cell(0), "#") && !is_failed_formula(row.cell(0));
}

// Whether a row is a sample, if only in part: it must be reported, not skipped as a title.
bool resembles(const CsvRow& row, const std::string& data) {
  if (is_comment(row)) return false;
  if (is_failed_formula(row.cell(0))) return true;
  bool has_number = false;
  bool has_missing_value = false;
  bool has_text = false;
  for (size_t i = 0; i < std::min(row.cells.size(), data.size()); ++i) {
    const std::string& cell = row.cells[i];
    if (data[i] != '1' || cell.empty()) continue;
    if (number_in(cell)) {
      has_number = true;
    } else if (is_missing_value(cell)) {
      has_missing_value = true;
    } else {
      has_text = true;
    }
  }
  if (!has_number) return has_missing_value && !has_text;
  // A title may hold a number too, as "Exported,2024" does.
  return number_in(row.cell(0)) || is_missing_value(row.cell(0)) || row.cells.size() >= data.size();
}

// pandas heads unnamed columns 0, 1, 2... That is no sample if it leaves the corner above the index
// empty, or if it is the only row without decimals.
bool is_numbered_heading(Rows::const_iterator row, Rows::const_iterator end) {
  if (row->cells.size() < 2 || row + 1 == end) return false;
  const size_t first = row->cells[0].empty() ? 1 : 0;
  for (size_t i = first; i < row->cells.size(); ++i) {
    if (row->cells[i] != std::to_string(i - first)) return false;
  }
  const auto has_decimals = [](const std::string& cell) {
    return cell.find_first_of(".,e") != std::string::npos;
  };
  return first == 1 || std::all_of(row + 1, end, [&](const CsvRow& below) {
           return std::all_of(below.cells.begin(), below.cells.end(), has_decimals);
         });
}

// Of the last block of full rows above the samples, the first: units may follow the headings.
Rows::iterator find_headings(Rows::iterator begin, Rows::iterator samples, size_t width) {
  const auto is_full = [&](const CsvRow& row) { return row.cells.size() >= width; };
  const auto last =
      std::find_if(std::reverse_iterator(samples), std::reverse_iterator(begin), is_full);
  if (last.base() == begin) return samples;
  auto headings = last.base() - 1;
  const size_t spacing = samples->line - headings->line;  // Some files are double-spaced.
  const auto is_in_block = [&](const CsvRow& above) {
    return is_full(above) && !is_comment(above) && headings->line - above.line <= spacing;
  };
  while (headings != begin && is_in_block(headings[-1])) --headings;
  return headings;
}

// Moves the headings from the rows to the sheet, and removes all else that is above the samples.
void take_headings(Sheet& sheet, const std::string& data) {
  Rows& rows = sheet.rows;
  auto samples = std::find_if(rows.begin(), rows.end(),
                              [&](const CsvRow& row) { return resembles(row, data); });
  if (samples == rows.end()) throw Error("every row of numbers is a comment; remove the # signs");
  auto headings = find_headings(rows.begin(), samples, data.size());
  if (headings == samples && is_numbered_heading(samples, rows.end())) ++samples;

  if (headings != samples) {
    sheet.headings = *headings;
    // Below the headings, only a row of words can be anything but a sample.
    const auto may_be_sample = [](const CsvRow& row) {
      return !is_comment(row) && (row.cells.empty() || pattern(row).find('1') != std::string::npos);
    };
    samples = std::find_if(headings + 1, samples, may_be_sample);
    const auto words = std::find_if_not(headings + 1, samples, is_comment);
    if (words != samples) {
      sheet.notes.push_back(fmt::format("the words on line {} skipped", words->line));
    }
  } else if (std::all_of(rows.begin(), samples, is_empty)) {
    samples = rows.begin();  // These set no title apart.
  }
  rows.erase(rows.begin(), samples);
}

void remove_comments_and_repeated_headings(Sheet& sheet) {
  std::vector<std::string>& headings = sheet.headings.cells;
  const auto is_no_sample = [&](const CsvRow& row) {
    return is_comment(row) || (!headings.empty() && row.cells == headings);
  };
  sheet.rows.erase(std::remove_if(sheet.rows.begin(), sheet.rows.end(), is_no_sample),
                   sheet.rows.end());
  if (is_comment(sheet.headings)) {  // As np.savetxt() writes them.
    headings[0] = trim(headings[0].substr(1));
    if (headings[0].empty()) headings.erase(headings.begin());
  }
}

// A spreadsheet saves a blank row as ",,", and a logger a lost sample. Leaving one out would move
// every later sample, so only those at the end can go.
void remove_empty_rows(Sheet& sheet) {
  Rows& rows = sheet.rows;
  const auto end = std::find_if_not(rows.rbegin(), rows.rend(), is_empty).base();
  if (end != rows.end()) {
    sheet.notes.push_back(counted(rows.end() - end, "empty row") + " at the end skipped");
  }
  rows.erase(end, rows.end());
  if (rows.empty()) throw Error("there are no samples below the headings");
  if (const auto gap = std::find_if(rows.begin(), rows.end(), is_empty); gap != rows.end()) {
    throw Error(
        fmt::format("line {} has only empty cells, so a sample may be missing; fill them "
                    "in, or remove the line",
                    gap->line));
  }
}

// Its name stands in a column that is left out, so its numbers would pass for a sample.
void check_no_totals(const Rows& rows) {
  constexpr std::string_view kNames[] = {"total", "totals",  "grand total",
                                         "sum",   "average", "mean"};
  const std::string_view first_cell = rows.back().cell(0);
  const std::string name = lower_case(first_cell.substr(0, first_cell.find(':')));
  if (rows.size() == 1 || std::count(std::begin(kNames), std::end(kNames), name) == 0) return;
  // A class may have such a name too.
  const auto has_same_name = [&](const CsvRow& row) { return row.cell(0) == first_cell; };
  if (std::any_of(rows.begin(), rows.end() - 1, has_same_name)) return;
  throw Error(
      fmt::format("line {} starts with '{}', so it seems to sum up the samples; remove the line, "
                  "or rename it if it is one",
                  rows.back().line, printable(first_cell.substr(0, 40))));
}

// How a file uses a comma or a point within its numbers.
struct MarkUse {
  char mark;
  std::string example = {};     // Empty if it has none.
  bool may_be_grouping = true;  // If each is as in "1,234".

  bool note(std::string_view cell, size_t line) {
    const std::string_view digits = cell.substr(cell[0] == '-' || cell[0] == '+' ? 1 : 0);
    const size_t at = digits.find(mark);
    if (at == std::string_view::npos) return false;
    may_be_grouping &= at >= 1 && at <= 3 && digits[0] != '0' && digits.size() == at + 4;
    if (example.empty()) example = fmt::format("line {} has '{}'", line, cell);
    return true;
  }
};

// Spreadsheets that write semicolons mark decimals with commas and thousands with points. The
// others do the opposite. The unexpected mark is only taken as decimal if it cannot be grouping.
void check_decimal_marks(const Rows& rows, const Columns& columns, char delimiter) {
  MarkUse comma{','};
  MarkUse point{'.'};
  bool has_bare_number = false;
  for (const CsvRow& row : rows) {
    for (const size_t column : columns) {
      const std::string_view cell = row.cell(column);
      has_bare_number |= !comma.note(cell, row.line) && !point.note(cell, row.line);
    }
  }
  constexpr std::string_view kFix =
      "save the numbers with one kind of decimal mark and no thousands separator";
  if (!comma.example.empty() && !point.example.empty())
    throw Error(fmt::format("{} and {}; {}", comma.example, point.example, kFix));
  const MarkUse& suspect = delimiter == ';' ? point : comma;
  // A logger that prints three decimals gives them to every number.
  const bool fixed_format = suspect.mark == '.' && !has_bare_number;
  if (!suspect.example.empty() && suspect.may_be_grouping && !fixed_format) {
    throw Error(fmt::format("{}, where '{}' could mark decimals or thousands; {}", suspect.example,
                            suspect.mark, kFix));
  }
}

}  // namespace

std::string Sheet::name(size_t column) const {
  const std::string_view heading = headings.cell(column);
  return heading.empty() ? std::to_string(column + 1) : printable(heading);
}

std::string Sheet::names(const Columns& columns) const {
  constexpr size_t kMostListed = 12;
  if (columns.size() > kMostListed) return name(columns.front()) + " to " + name(columns.back());
  std::string list;
  for (const size_t column : columns) list.append(list.empty() ? "" : ", ") += name(column);
  return list;
}

std::vector<double> Sheet::numbers(const Columns& columns) const {
  std::vector<double> values;
  for (const CsvRow& row : rows) {
    for (const size_t column : columns) {
      const std::string_view cell = row.cell(column);
      const std::optional<double> number = number_in(cell);
      if (!number) {
        throw Error(fmt::format(
            "line {} has {} in column {}, where a plain number should be; mend or remove the line",
            row.line, cell.empty() ? "nothing" : "'" + printable(cell.substr(0, 40)) + "'",
            name(column)));
      }
      values.push_back(*number);
    }
  }
  check_decimal_marks(rows, columns, delimiter);
  return values;
}

Sheet parse_sheet(std::string_view file) {
  Csv csv = parse_csv(file);
  Sheet sheet;
  sheet.delimiter = csv.delimiter;
  sheet.rows = std::move(csv.rows);
  const std::string data = data_pattern(sheet.rows);
  take_headings(sheet, data);
  remove_comments_and_repeated_headings(sheet);
  remove_empty_rows(sheet);
  check_no_totals(sheet.rows);
  sheet.width = std::max(data.size(), sheet.headings.cells.size());
  for (const CsvRow& row : sheet.rows) {
    if (row.cells.size() <= sheet.width) continue;
    throw Error(fmt::format("line {} has {} cells where the table has {}; mend or remove it",
                            row.line, row.cells.size(), sheet.width));
  }
  return sheet;
}

bool is_missing_value(std::string_view cell) {
  // Arduino prints "ovf" for a float that is too large.
  constexpr std::string_view kWords[] = {"?",  "err", "error", "inf",  "infinity", "n/a",
                                         "na", "nan", "none",  "null", "ovf"};
  const bool has_sign = starts_with(cell, "-") || starts_with(cell, "+");
  const std::string word = lower_case(cell.substr(has_sign ? 1 : 0));
  return is_failed_formula(cell) || std::count(std::begin(kWords), std::end(kWords), word) != 0;
}

}  // namespace midge::host
