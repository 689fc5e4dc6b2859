#include <fmt/format.h>

#include <utility>

#include "inputs/input.h"
#include "io/csv.h"
#include "io/text.h"
#include "midge/error.h"

namespace midge::host {
namespace {

// Whether rows of this width fill the tensor's last axes. A flat tensor may be any window of rows.
bool takes_rows_of(const TensorInfo& tensor, size_t columns) {
  size_t trailing = 1;
  for (auto dim = tensor.dims.rbegin(); dim != tensor.dims.rend(); ++dim) {
    if (trailing == 1 && static_cast<size_t>(*dim) == tensor.count()) return *dim % columns == 0;
    trailing *= *dim;
    if (trailing == columns && columns > 1) return true;
  }
  return tensor.count() == columns;
}

std::string list(const std::vector<std::string>& names) {
  constexpr size_t kMostListed = 12;
  if (names.size() <= kMostListed) return fmt::to_string(fmt::join(names, ", "));
  return fmt::format("{} to {}", names.front(), names.back());
}

}  // namespace

Input table_input(std::string_view file, const TensorInfo& tensor, const InputOptions& options) {
  Table table = parse_csv(file, options.columns);
  std::string found = fmt::format("{} of {} ({})", counted(table.rows(), "row"),
                                  counted(table.columns(), "column"), list(table.names));
  if (!table.left_out.empty()) found += " without " + list(table.left_out);
  const bool is_one_list = table.columns() == 1 && table.rows() == tensor.count();
  if (!is_one_list && !takes_rows_of(tensor, table.columns())) {
    throw Error(fmt::format("it has {}, which do not fit the model's {}. Choose with --columns.",
                            found, tensor.describe()));
  }
  const size_t window = tensor.count() / table.columns();
  if (table.rows() < window) {
    throw Error(fmt::format("it has {}, but the model's {} takes {} rows at a time", found,
                            tensor.describe(), window));
  }

  std::vector<std::string> notes = {found};
  if (table.rows() > window) notes[0] += fmt::format(", {} to an invocation", window);
  if (const size_t spare = table.rows() % window) {
    notes.push_back(fmt::format("{} at the end left out", counted(spare, "row")));
    table.values.resize(table.values.size() - spare * table.columns());
  }
  const Array reals = Array::of_reals(table.values, {static_cast<int64_t>(table.values.size())});
  Array values = quantise(reals, tensor, notes);
  return cut_into_invocations(std::move(values), tensor, std::move(notes));
}

}  // namespace midge::host
