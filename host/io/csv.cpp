#include "io/csv.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

#include "io/text.h"
#include "midge/error.h"

namespace midge::host {
namespace {

constexpr size_t kMaxCsvBytes = size_t{64} << 20;

struct Row {
  size_t line = 0;                 // Where it ends: past the last line if a quote is never closed.
  std::vector<std::string> cells;  // Without the empty ones at the end.

  std::string_view cell(size_t column) const {
    if (column >= cells.size()) return "";
    return cells[column];
  }
};

using Rows = std::vector<Row>;

// Accepts a decimal point or a decimal comma. check_decimal_marks() settles whether it should have.
std::optional<double> parse_number(std::string_view cell) {
  if (cell.empty() || cell.find_first_not_of("0123456789+-.,eE") != std::string_view::npos ||
      cell.back() == ',') {
    return std::nullopt;
  }
  std::string text(cell);
  std::replace(text.begin(), text.end(), ',', '.');
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return *end == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// Splits lines into rows of cells, leaving out the empty rows.
class Splitter {
 public:
  explicit Splitter(char delimiter) : delimiter_(delimiter) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, delimiter);
  }
  Splitter(const Splitter&) = delete;
  Splitter& operator=(const Splitter&) = delete;
  ~Splitter() { csv_free(&parser_); }

  Rows split(const std::vector<std::string_view>& lines, size_t most_rows) && {
    for (row_.line = 1; row_.line <= lines.size() && rows_.size() < most_rows; ++row_.line) {
      const std::string_view line = lines[row_.line - 1];
      csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this);
      csv_parse(&parser_, "\n", 1, on_cell, on_row, this);
    }
    csv_fini(&parser_, on_cell, on_row, this);
    return std::move(rows_);
  }

 private:
  static void on_cell(void* text, size_t size, void* self) {
    auto& splitter = *static_cast<Splitter*>(self);
    const std::string_view cell = trim({static_cast<const char*>(text), size});
    if (!cell.empty() || splitter.delimiter_ != ' ') splitter.row_.cells.emplace_back(cell);
  }

  static void on_row(int /*terminator*/, void* self) {
    auto& splitter = *static_cast<Splitter*>(self);
    std::vector<std::string>& cells = splitter.row_.cells;
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (!cells.empty()) splitter.rows_.push_back({splitter.row_.line, std::exchange(cells, {})});
  }

  char delimiter_;
  csv_parser parser_{};
  Row row_;
  Rows rows_;
};

// The one that finds the most numbers. On a tie, "1,5;2,5" is two numbers and not 1, "5;2" and 5.
char choose_delimiter(const std::vector<std::string_view>& lines) {
  constexpr size_t kRowsToTry = 100;
  char best = ',';
  size_t most = 0;
  for (const char delimiter : {';', '\t', '|', ',', ' '}) {
    size_t numbers = 0;
    for (const Row& row : Splitter(delimiter).split(lines, kRowsToTry)) {
      // Spaces also part the words of a title, where a number is no sign of a table.
      const size_t found = std::count_if(row.cells.begin(), row.cells.end(), parse_number);
      if (delimiter != ' ' || found * 2 > row.cells.size()) numbers += found;
    }
    if (numbers > most) {
      most = numbers;
      best = delimiter;
    }
  }
  return best;
}

// An open quote takes the rest of the file into one cell, perhaps of a column that is left out.
void check_quotes_close(const Rows& rows, size_t line_count) {
  if (rows.empty() || rows.back().line <= line_count) return;
  const std::string& swallowed = rows.back().cells.back();
  throw Error(
      fmt::format("the quote before '{}' is never closed; close or remove it",
                  printable(swallowed.substr(0, std::min<size_t>(swallowed.find('\n'), 40)))));
}

// One character for each cell: '1' for a number and 'a' for anything else.
std::string pattern(const Row& row) {
  std::string marks;
  for (const std::string& cell : row.cells) marks += parse_number(cell) ? '1' : 'a';
  return marks;
}

// The pattern that holds most of the numbers.
std::string data_pattern(const Rows& rows) {
  std::map<std::string, size_t> numbers;
  for (const Row& row : rows) {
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

bool is_comment(const Row& row) {
  return starts_with(row.cell(0), "#") && !is_failed_formula(row.cell(0));
}

// Whether a row is data, if only in part: such a row must be reported, not skipped as a title.
bool resembles(const Row& row, const std::string& data) {
  if (is_failed_formula(row.cell(0))) return true;
  const std::string marks = pattern(row);
  for (size_t i = 0; i < std::min(marks.size(), data.size()); ++i) {
    if (marks[i] == '1' && data[i] == '1') return marks[0] == '1' || marks.size() >= data.size();
  }
  return false;
}

// pandas heads unnamed columns 0, 1, 2...
bool is_numbered_heading(const Row& row, const Row& next) {
  const size_t first = row.cells[0].empty() ? 1 : 0;
  for (size_t i = first; i < row.cells.size(); ++i) {
    const bool above_fraction = next.cell(i).find_first_of(".,") != std::string_view::npos;
    if (row.cells[i] != std::to_string(i - first) || !above_fraction) return false;
  }
  return row.cells.size() > 1;
}

// Removes what is not data, and returns the headings: none if the file has none.
Row take_headings(Rows& rows, const std::string& data) {
  auto start = std::find_if(rows.begin(), rows.end(), [&](const Row& row) {
    return !is_comment(row) && resembles(row, data);
  });
  if (rows.end() - start > 1 && is_numbered_heading(start[0], start[1])) ++start;
  // A row of units may lie between the headings and the data, so the first full row is taken.
  const auto found = std::find_if(rows.begin(), start,
                                  [&](const Row& row) { return row.cells.size() >= data.size(); });
  Row headings = found != start ? *found : Row();
  rows.erase(rows.begin(), start);
  rows.erase(std::remove_if(
                 rows.begin(), rows.end(),
                 [&](const Row& row) { return is_comment(row) || row.cells == headings.cells; }),
             rows.end());
  if (rows.empty()) throw Error("every row of numbers is a comment; remove the # signs");
  if (!headings.cells.empty() && is_comment(headings)) {  // As np.savetxt() writes them.
    headings.cells[0] = trim(headings.cells[0].substr(1));
    if (headings.cells[0].empty()) headings.cells.erase(headings.cells.begin());
  }
  return headings;
}

// Its name stands in a column that is left out, so its numbers would pass for a sample.
void check_no_totals(const Rows& rows) {
  constexpr std::string_view kNames[] = {"total", "totals",  "grand total",
                                         "sum",   "average", "mean"};
  const std::string_view first_cell = rows.back().cell(0);
  const std::string name = lower_case(first_cell.substr(0, first_cell.find(':')));
  if (rows.size() == 1 || std::count(std::begin(kNames), std::end(kNames), name) == 0) return;
  // A class may have such a name too.
  const auto has_same_name = [&](const Row& row) { return row.cell(0) == first_cell; };
  if (std::any_of(rows.begin(), rows.end() - 1, has_same_name)) return;
  throw Error(
      fmt::format("line {} starts with '{}', so it seems to sum up the samples; remove the line, "
                  "or rename it if it is one",
                  rows.back().line, printable(first_cell.substr(0, 40))));
}

bool is_bookkeeping(std::string_view heading) {
  const std::string name = lower_case(heading.substr(0, heading.find_first_of(" _([")));
  return name.empty() || name == "time" || name == "timestamp" || name == "index";
}

std::vector<size_t> default_columns(const Rows& rows, const Row& headings, size_t width) {
  std::vector<size_t> columns;
  for (size_t column = 0; column < width; ++column) {
    const auto has_number = [&](const Row& row) { return parse_number(row.cell(column)); };
    const bool bookkeeping = !headings.cells.empty() && is_bookkeeping(headings.cell(column));
    if (!bookkeeping && std::any_of(rows.begin(), rows.end(), has_number))
      columns.push_back(column);
  }
  if (columns.empty()) throw Error("no column holds samples; name those to use with --columns");
  return columns;
}

size_t find_column(const std::string& wanted, const std::vector<std::string>& names) {
  const auto named = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
    return lower_case(name) == lower_case(printable(wanted));
  });
  if (named != names.end()) return named - names.begin();
  for (size_t column = 0; column < names.size(); ++column) {
    if (wanted == std::to_string(column + 1)) return column;
  }
  throw Error(fmt::format("there is no column '{}'; the columns are {}", printable(wanted),
                          fmt::join(names, ", ")));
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
void check_decimal_marks(const Rows& rows, const std::vector<size_t>& columns, char delimiter) {
  MarkUse comma{','};
  MarkUse point{'.'};
  bool has_bare_number = false;
  for (const Row& row : rows) {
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

Table parse_csv(std::string_view file, const std::vector<std::string>& wanted) {
  if (file.size() > kMaxCsvBytes) {
    throw Error(
        fmt::format("a table can have up to {} MiB; save larger ones as .npy", kMaxCsvBytes >> 20));
  }
  const std::vector<std::string_view> lines = split_lines(file);
  const char delimiter = choose_delimiter(lines);
  Rows rows = Splitter(delimiter).split(lines, lines.size());
  check_quotes_close(rows, lines.size());
  const std::string data = data_pattern(rows);
  const Row headings = take_headings(rows, data);
  check_no_totals(rows);

  std::vector<std::string> names(std::max(data.size(), headings.cells.size()));
  for (size_t i = 0; i < names.size(); ++i) {
    names[i] = headings.cell(i).empty() ? std::to_string(i + 1) : printable(headings.cell(i));
  }
  std::vector<size_t> columns;
  if (wanted.empty()) columns = default_columns(rows, headings, names.size());
  for (const std::string& name : wanted) columns.push_back(find_column(name, names));

  Table table;
  std::vector<bool> taken(names.size());
  for (const size_t column : columns) {
    table.names.push_back(names[column]);
    taken[column] = true;
  }
  for (size_t column = 0; column < names.size(); ++column) {
    if (!taken[column]) table.left_out.push_back(names[column]);
  }
  for (const Row& row : rows) {
    if (row.cells.size() > names.size()) {
      throw Error(fmt::format("line {} has {} cells where the table has {}; mend or remove it",
                              row.line, row.cells.size(), names.size()));
    }
    for (const size_t column : columns) {
      const std::string_view cell = row.cell(column);
      const std::optional<double> number = parse_number(cell);
      if (!number) {
        throw Error(fmt::format(
            "line {} has {} in column {}, where a plain number should be; mend or remove the line",
            row.line, cell.empty() ? "nothing" : "'" + printable(cell.substr(0, 40)) + "'",
            names[column]));
      }
      table.values.push_back(*number);
    }
  }
  check_decimal_marks(rows, columns, delimiter);
  return table;
}

}  // namespace midge::host
