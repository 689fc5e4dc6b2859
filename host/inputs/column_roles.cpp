#include "inputs/column_roles.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "base/text.h"

namespace midge::host {
namespace {

// Headings are judged by their first word, as in "time_ms" and "Time (s)".
constexpr std::string_view kClocks[] = {"elapsed", "micros",       "microseconds",
                                        "millis",  "milliseconds", "seconds",
                                        "time",    "timestamp",    "uptime"};
constexpr std::string_view kClasses[] = {"category", "class", "label", "labels"};
constexpr std::string_view kCounters[] = {"#",   "id",     "idx", "index",  "n",
                                          "row", "sample", "seq", "unnamed"};
// These head a sensor's values as often as not.
constexpr std::string_view kDoubtful[] = {"activity", "gesture", "ms", "subject",
                                          "t",        "target",  "ts", "user"};

// In fewer rows, a sensor's values could have any pattern by chance.
constexpr size_t kRowsForAPattern = 8;

template <size_t kCount>
bool is_among(const std::string_view (&words)[kCount], std::string_view word) {
  return std::find(words, words + kCount, word) != words + kCount;
}

// How a column's numbers go from row to row.
struct Course {
  size_t numbers = 0;
  size_t rises = 0;
  size_t falls = 0;
  bool counts_by_one = true;
  bool could_be_classes = true;  // It has only a few different numbers, all whole.

  bool only_rises() const { return falls == 0 && rises != 0; }
};

Course course_of(const Sheet& sheet, size_t column) {
  Course course;
  const size_t most_classes = std::min<size_t>(sheet.rows.size() / 4, 100);
  std::set<double> classes;
  double previous = 0;
  for (const CsvRow& row : sheet.rows) {
    const std::optional<double> number = number_in(row.cell(column));
    if (!number) continue;
    if (course.numbers++ != 0) {
      course.rises += *number > previous ? 1 : 0;
      course.falls += *number < previous ? 1 : 0;
      course.counts_by_one &= *number == previous + 1;
    }
    previous = *number;
    if (!course.could_be_classes) continue;
    classes.insert(*number);
    course.could_be_classes = *number == std::round(*number) && classes.size() <= most_classes;
  }
  return course;
}

bool is_date_or_time(std::string_view cell) {
  const bool has_parts = cell.find_first_of(":/-", 1) != std::string_view::npos ||
                         std::count(cell.begin(), cell.end(), '.') == 2;
  const bool ends_in_number = number_in(cell.substr(cell.rfind(' ') + 1)).has_value();
  return cell.find_first_of("0123456789") == 0 && has_parts && !ends_in_number;
}

// Whether a cell that is no plain number may stand for one, as "0.5 V", "x:3", "NaN" and "True" do.
bool may_be_measured(std::string_view cell) {
  if (cell.find_first_of("0123456789") != std::string_view::npos) return !is_date_or_time(cell);
  const std::string word = lower_case(cell);
  return is_missing_value(cell) || word == "true" || word == "false";
}

Role role_without_numbers(const Sheet& sheet, size_t column, const std::string& word) {
  if (is_among(kClocks, word) || is_among(kClasses, word)) return Role::kOther;
  const auto in_every_row = [&](auto test) {
    return std::all_of(sheet.rows.begin(), sheet.rows.end(),
                       [&](const CsvRow& row) { return test(row.cell(column)); });
  };
  // A dead sensor leaves its column empty, but has a heading.
  if (in_every_row([](std::string_view cell) { return cell.empty(); })) {
    return word.empty() ? Role::kOther : Role::kUnlikelySamples;
  }
  return in_every_row(may_be_measured) ? Role::kUnlikelySamples : Role::kOther;
}

Role role_by_heading(const Sheet& sheet, size_t column, const Course& course) {
  const std::string_view heading = sheet.headings.cell(column);
  const std::string word = lower_case(heading.substr(0, heading.find_first_of(" _-.:([", 1)));
  if (course.numbers == 0) return role_without_numbers(sheet, column, word);
  if (sheet.headings.cells.empty()) return Role::kSamples;

  if (is_among(kClocks, word)) return course.only_rises() ? Role::kOther : Role::kUnlikelySamples;
  if (is_among(kClasses, word)) return Role::kUnlikelySamples;
  const bool numbers_rows = column == 0 && course.only_rises() && course.counts_by_one;
  if (word.empty()) return numbers_rows ? Role::kOther : Role::kUnlikelySamples;
  if (is_among(kCounters, word)) return numbers_rows ? Role::kOther : Role::kLikelySamples;
  return is_among(kDoubtful, word) ? Role::kLikelySamples : Role::kSamples;
}

// A clock or a class may have any heading, or none. Its values then set it apart from the others.
void doubt_odd_columns(const std::vector<Course>& courses, std::vector<Role>& roles) {
  Columns columns;
  size_t unsteady = 0;
  size_t like_classes = 0;
  for (size_t column = 0; column < roles.size(); ++column) {
    if (roles[column] != Role::kSamples) continue;
    columns.push_back(column);
    unsteady += courses[column].rises != 0 && courses[column].falls != 0 ? 1 : 0;
    like_classes += courses[column].could_be_classes ? 1 : 0;
  }
  for (const size_t column : columns) {
    const Course& course = courses[column];
    const bool is_outermost = column == columns.front() || column == columns.back();
    const bool like_clock = course.only_rises() && unsteady != 0;
    const bool like_class = course.could_be_classes && like_classes == 1 && columns.size() > 1;
    if (is_outermost && (like_clock || like_class)) roles[column] = Role::kLikelySamples;
  }
}

}  // namespace

std::vector<Role> column_roles(const Sheet& sheet) {
  std::vector<Course> courses;
  std::vector<Role> roles;
  for (size_t column = 0; column < sheet.width; ++column) {
    courses.push_back(course_of(sheet, column));
    roles.push_back(role_by_heading(sheet, column, courses.back()));
  }
  if (sheet.rows.size() >= kRowsForAPattern) doubt_odd_columns(courses, roles);
  return roles;
}

}  // namespace midge::host
