#include "cli/table.h"

#include <algorithm>

#include "base/text.h"

namespace midge::host {
namespace {

size_t character_count(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string format_table(std::string_view alignment, const std::vector<TableRow>& rows,
                         std::string_view indent) {
  std::vector<size_t> widths(alignment.size());
  for (const TableRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], character_count(printable(row[i])));
    }
  }
  std::string text;
  for (const TableRow& row : rows) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - character_count(cell), ' ');
      line.append(alignment[i] == '<' ? cell + padding : padding + cell).append("  ");
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace midge::host
