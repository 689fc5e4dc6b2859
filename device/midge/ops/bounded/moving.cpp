#include "midge/ops/bounded/moving.h"

#include "midge/kernels/control/bounded.h"
#include "midge/kernels/control/control_flow.h"
#include "midge/ops/common/quantized.h"
#include "midge/ops/movement/gather_axes.h"

namespace midge::bounded {
namespace {

int32_t elements_after(Operand tensor, int axis) {
  return tensor.shape().product(axis + 1, tensor.rank());
}

// The shape that a RESHAPE asks for when its input is full, and the axis that varies, or -1.
Status read_target(Node& node, Shape& shape, int& varying) {
  const Operand given = node.input(1);
  if (given.rank() != 1) {
    const Vector<int32_t> dims = node.options().vector<int32_t>(0);
    MIDGE_REQUIRE(!dims.empty(), node.variable_shape(node.input(0)));
    for (int32_t i = 0; i < dims.size(); ++i) shape.append(dims[i]);
  } else {
    const Sizes sizes(node, given);
    MIDGE_REQUIRE(sizes.are_known(), node.not_constant(given));
    varying = sizes.first_varying();
    for (int32_t i = 0; i < given.count(); ++i) shape.append(sizes[i].when_full);
  }
  return shape.is_too_deep() ? node.bad_shape(given) : Status::kOk;
}

// The product of the sizes but for a varying one and one of -1, which is then at `open`.
Status multiply_fixed_sizes(Node& node, const Shape& shape, int varying, int& open,
                            int32_t& product) {
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (axis == varying) continue;
    if (shape[axis] == -1 && open < 0) {
      open = axis;
      continue;
    }
    const int64_t grown = int64_t{product} * shape[axis];
    MIDGE_REQUIRE(grown > 0 && grown <= kMaxBytes, node.bad_value(node.input(1), shape[axis]));
    product = static_cast<int32_t>(grown);
  }
  return Status::kOk;
}

// The same elements, in rows of `to` where they were in rows of `from`.
Status regroup(Node& node, int32_t room, int32_t from, int32_t to, Rows& rows) {
  if (from == to) return Status::kOk;
  const Memory count = rows.count;
  const Forecast elements = rows.forecast.times(from);
  rows.count = node.scratch(sizeof(int32_t));
  rows.forecast = {elements.when_empty / to, elements.when_full / to};
  // To round down could make two forecasts look like one fixed size.
  if (rows.forecast.is_fixed()) rows.forecast.when_empty = 0;
  return node.emit<ReadRows>({0, 0, room, from, to, sizeof(int32_t)}, count, rows.count);
}

Status lower_squeeze(BoundedLayer& layer, Rows rows) {
  Node& node = layer.node();
  const Operand input = node.input(0);
  const Vector<int32_t> axes = node.options().vector<int32_t>(0);
  MIDGE_REQUIRE(!axes.empty(), node.unsupported("Its result would lose an axis whenever the data "
                                                "gives one row. Name the axes to squeeze."));
  uint32_t listed = 0;
  for (int32_t i = 0; i < axes.size(); ++i) {
    int32_t axis = axes[i];
    MIDGE_TRY(resolve_axis(node, {}, input.rank(), axis));
    listed |= 1U << axis;
  }
  if ((listed >> rows.axis & 1) != 0) {
    MIDGE_TRY(layer.fix(input, 1));
    return layer.prepare();
  }
  for (int axis = input.row_axis() - 1; axis >= 0; --axis)
    rows.axis -= static_cast<int>(listed >> axis & 1);
  return layer.prepare_and_finish(rows);
}

// Where the second input, a list of axes, names the row axis; or -1.
Status find_row_axis(Node& node, int& position) {
  const Operand input = node.input(0);
  Shape axes;
  MIDGE_TRY(node.read_integers(node.input(1), axes));
  for (int i = 0; i < axes.rank(); ++i) {
    if (axes[i] == input.row_axis() || axes[i] == input.row_axis() - input.rank()) position = i;
  }
  return Status::kOk;
}

Status read_join_axis(const BoundedLayer& layer, int32_t& axis) {
  Node& node = layer.node();
  const bool packs = layer.is<ops::pack.id.code>();
  axis = node.options().get<int32_t>(packs ? 1 : 0);
  return resolve_axis(node, {}, node.input(0).rank() + (packs ? 1 : 0), axis);
}

// Whether every bounded input has its rows along `axis`.
bool has_rows_along(const Node& node, int axis) {
  for (int i = 0; i < node.input_count(); ++i) {
    if (node.input(i).is_bounded() && node.input(i).row_axis() != axis) return false;
  }
  return true;
}

Status emit_append(Node& node, Operand part, int axis, int32_t capacity, Memory to, Memory count) {
  return node.emit<AppendRows>(
      {part.dim(axis), capacity, bytes_after_axis(part, axis), part.bound() == Bound::kTail, false},
      part, part.extent(), to, count);
}

// For rows that do not lie along the first axis, where the operator would not look for them.
Status append_parts(BoundedLayer& layer, Rows& rows) {
  Node& node = layer.node();
  MIDGE_TRY(node.expect_operands(node.input_count(), node.input_count(), 1));
  const auto activation = node.options().get<uint8_t>(1);
  MIDGE_REQUIRE(activation == 0, node.bad_option("fused activation", activation));
  const Operand output = node.output(0);
  Shape shape = node.input(0).shape();
  int64_t capacity = 0;
  for (int i = 0; i < node.input_count(); ++i) {
    const Operand part = node.input(i);
    MIDGE_TRY(expect_movable(node, part, output));
    MIDGE_REQUIRE(are_quantized_alike(part, output), node.bad_quantization(part));
    shape[rows.axis] = part.dim(rows.axis);
    MIDGE_REQUIRE(part.shape() == shape, node.bad_shape(part));
    capacity += part.dim(rows.axis);
  }
  shape[rows.axis] = saturate<int32_t>(capacity);
  MIDGE_TRY(node.define(output, shape));
  rows.count = node.scratch(sizeof(int32_t));
  MIDGE_TRY(node.emit<Store<uint32_t>>({0}, rows.count));
  for (int i = 0; i < node.input_count(); ++i)
    MIDGE_TRY(emit_append(node, node.input(i), rows.axis, shape[rows.axis], output, rows.count));
  return Status::kOk;
}

// Non-max suppression fills its unused places with the index 0, even if there were no boxes. So in
// a table without rows, an index 0 that comes from data gives zeros.
Status expect_true_rows(BoundedLayer& layer, int32_t first, int32_t step) {
  Node& node = layer.node();
  const Operand table = node.input(0);
  const Operand indices = node.input(1);
  MIDGE_TRY(expect_indices(node, indices));
  const Rows rows = layer.rows_of(table);
  MIDGE_TRY(node.emit<ExpectTrueRows>(
      {first, step, indices.count(), indices.is_constant() ? 0 : 1, bytes_per_element(indices)},
      indices, rows.count));
  return layer.fill_after(table, rows, Filling::kZero);
}

// `rows` are the result's, and have no count if it is not bounded. With `is_own`, the operator
// gives it those by itself.
Status gather_by_rows(BoundedLayer& layer, Rows rows, bool is_own) {
  Node& node = layer.node();
  if (is_own) {
    MIDGE_TRY(layer.prepare());
    if (node.output(0).is_bounded()) note_rows(node, node.output(0), rows.forecast);
    return Status::kOk;
  }
  for (int i = 0; i < 2; ++i) {
    const Operand input = node.input(i);
    if (input.is_bounded()) MIDGE_TRY(layer.narrow(input, input.dim(input.row_axis())));
  }
  return layer.prepare_and_finish(rows);
}

}  // namespace

Status lower_reshape(BoundedLayer& layer) {
  Node& node = layer.node();
  const Operand input = node.input(0);
  const Operand given = node.input(1);
  if (!input.is_bounded()) {
    const Sizes sizes(node, given);
    if (sizes.are_known() && sizes.first_varying() < 0) MIDGE_TRY(layer.assume_sizes(given));
    return layer.prepare();
  }
  MIDGE_TRY(node.expect_operands(1, 2, 1));
  MIDGE_TRY(expect_movable(node, input, node.output(0)));
  Rows rows = layer.rows_of(input);
  const int32_t room = input.dim(rows.axis);
  const int32_t row = elements_after(input, rows.axis);
  MIDGE_REQUIRE(row > 0, node.bad_shape(input));
  Shape shape;
  int varying = -1;
  int open = -1;
  int32_t new_row = 1;
  MIDGE_TRY(read_target(node, shape, varying));
  MIDGE_TRY(multiply_fixed_sizes(node, shape, varying, open, new_row));

  if (varying < 0 && open < 0) {
    MIDGE_REQUIRE(new_row % row == 0, node.bad_shape(input));
    if (given.rank() == 1) MIDGE_TRY(layer.assume_sizes(given));
    MIDGE_TRY(layer.fix(input, new_row / row));
    return layer.prepare();
  }
  if (varying >= 0 && open >= 0) {  // As in [n, -1].
    const int32_t most = greater<int32_t>(Sizes(node, given)[varying].most(), 1);
    shape[open] = input.count() / most / new_row;
    MIDGE_REQUIRE(shape[open] > 0, node.bad_shape(input));
    new_row *= shape[open];
  }
  rows.axis = varying >= 0 ? varying : open;
  shape[rows.axis] = input.count() / new_row;
  MIDGE_TRY(regroup(node, room, row, new_row, rows));
  if (varying >= 0) {
    Rows asked = {};
    MIDGE_TRY(layer.read_rows(given, varying, 0, 1, asked));
    MIDGE_TRY(layer.expect(rows, RowRelation::kEqual, asked));
  }
  if (given.rank() == 1) MIDGE_TRY(layer.assume_sizes(given, varying));
  MIDGE_TRY(node.define_view(node.output(0), shape, input));
  return layer.finish(node.output(0), rows);
}

Status lower_axis_change(BoundedLayer& layer) {
  Node& node = layer.node();
  const Operand input = node.input(0);
  Rows rows = layer.rows_of(input);
  if (layer.is<ops::squeeze.id.code>()) return lower_squeeze(layer, rows);
  if (layer.is<ops::transpose.id.code>() || layer.is<ops::reverse_v2.id.code>()) {
    int position = -1;
    MIDGE_TRY(find_row_axis(node, position));
    MIDGE_REQUIRE((position >= 0) == layer.is<ops::transpose.id.code>(), layer.refuse());
    return layer.prepare_and_finish(position >= 0 ? rows.along(position) : rows);
  }
  auto added = node.options().get<int32_t>(0);
  MIDGE_TRY(layer.is<ops::one_hot.id.code>()
                ? resolve_axis(node, {}, input.rank() + 1, added)
                : read_axis(node, node.input(1), input.rank() + 1, added));
  return layer.prepare_and_finish(rows.along(rows.axis + (added <= rows.axis ? 1 : 0)));
}

Status lower_split(BoundedLayer& layer) {
  Node& node = layer.node();
  const bool unpacks = layer.is<ops::unpack.id.code>();
  const bool axis_is_first = layer.is<ops::split.id.code>();
  const Operand input = node.input(axis_is_first ? 1 : 0);
  const Rows rows = layer.rows_of(input);
  auto axis = node.options().get<int32_t>(1);
  MIDGE_TRY(unpacks ? resolve_axis(node, {}, input.rank(), axis)
                    : read_axis(node, node.input(axis_is_first ? 0 : 2), input.rank(), axis));
  if (axis != rows.axis)
    return layer.prepare_and_finish(rows.along(rows.axis - (unpacks && axis < rows.axis ? 1 : 0)));
  MIDGE_REQUIRE(unpacks, layer.refuse());
  MIDGE_TRY(layer.fix(input, node.output_count()));
  return layer.prepare();
}

bool joins_by_itself(const BoundedLayer& layer) {
  const Node& node = layer.node();
  const auto axis = node.options().get<int32_t>(0);
  return layer.is<ops::concatenation.id.code>() && (axis == 0 || axis == -node.input(0).rank()) &&
         has_rows_along(node, 0);
}

Status copy_list_view(Node& node, Operand view) {
  const AppendRows::Params params = {view.dim(0), view.dim(0), bytes_after_axis(view, 0),
                                     view.bound() == Bound::kTail, false};
  const Shape shape = view.shape();
  const Memory count = view.extent();
  const Memory rows = BoundedLayer::take(view);
  MIDGE_TRY(node.define_bounded(view, shape));
  MIDGE_TRY(node.emit<Store<uint32_t>>({0}, view.extent()));
  MIDGE_TRY(node.emit<AppendRows>(params, rows, count, view, view.extent()));
  return emit_inherited_rows(node, view, view);
}

Status lower_concatenation(BoundedLayer& layer) {
  Node& node = layer.node();
  int32_t axis = 0;
  MIDGE_TRY(read_join_axis(layer, axis));
  Rows rows = {{}, {0, 0}, axis};
  if (!has_rows_along(node, axis)) {
    MIDGE_TRY(layer.agree(node.input_count(), false, rows));
    // The operator would take an axis before the rows for theirs.
    MIDGE_REQUIRE(axis > rows.axis, layer.refuse());
    return layer.prepare_and_finish(rows);
  }

  for (int i = 0; i < node.input_count(); ++i)
    rows.forecast = rows.forecast.plus(forecast_dim(node, node.input(i), axis));
  const Operand output = node.output(0);
  if (axis != 0) {
    MIDGE_TRY(append_parts(layer, rows));
    return layer.finish(output, rows);
  }
  MIDGE_TRY(layer.prepare());
  if (!output.is_bounded()) return Status::kOk;
  if (rows.forecast.is_fixed() || rows.forecast.most() < output.dim(0))
    return layer.finish(output, {output.extent(), rows.forecast, 0});
  note_rows(node, output, rows.forecast);
  return Status::kOk;
}

Status lower_pack(BoundedLayer& layer) {
  int32_t axis = 0;
  MIDGE_TRY(read_join_axis(layer, axis));
  Rows rows = {};
  MIDGE_TRY(layer.agree(layer.node().input_count(), false, rows));
  return layer.prepare_and_finish(rows.along(rows.axis + (axis <= rows.axis ? 1 : 0)));
}

Status lower_gather(BoundedLayer& layer) {
  Node& node = layer.node();
  const Operand table = node.input(0);
  const Operand indices = node.input(1);
  int32_t axis = 0;
  int32_t batch_axes = 0;
  MIDGE_TRY(read_gather_axes(node, table, indices, axis, batch_axes));

  Rows rows = {};
  const auto is_batch = [=](Operand x) { return x.is_bounded() && x.row_axis() < batch_axes; };
  if (is_batch(table) || is_batch(indices)) {
    MIDGE_TRY(layer.agree(2, false, rows));
  } else if (table.is_bounded() && table.row_axis() != axis) {
    MIDGE_REQUIRE(!indices.is_bounded(), layer.refuse());
    rows = layer.rows_of(table);
    if (axis < rows.axis) rows.axis += indices.rank() - batch_axes - 1;
  } else {
    const bool is_own = !table.is_bounded() && axis == 0 && indices.bound() == Bound::kPadded &&
                        bytes_per_element(table) != 0;
    if (indices.is_bounded())
      rows = layer.rows_of(indices).along(axis + indices.row_axis() - batch_axes);
    if (table.is_bounded()) MIDGE_TRY(expect_true_rows(layer, 0, 1));
    return gather_by_rows(layer, rows, is_own);
  }
  return gather_by_rows(layer, rows, false);
}

Status lower_gather_nd(BoundedLayer& layer) {
  Node& node = layer.node();
  const Operand table = node.input(0);
  const Operand indices = node.input(1);
  const int32_t depth = indices.dim(-1);
  MIDGE_REQUIRE(!indices.is_bounded() || indices.row_axis() < indices.rank() - 1, layer.refuse());
  const Rows rows = indices.is_bounded() ? layer.rows_of(indices) : Rows();
  const bool is_own = !table.is_bounded() && indices.bound() == Bound::kPadded;
  if (table.is_bounded()) {
    MIDGE_REQUIRE(table.row_axis() < depth, layer.refuse());
    MIDGE_TRY(expect_true_rows(layer, table.row_axis(), depth));
  }
  return gather_by_rows(layer, rows, is_own);
}

// The rows after the true ones add zeros to the first slice.
Status lower_scatter_nd(BoundedLayer& layer) {
  Node& node = layer.node();
  MIDGE_TRY(node.expect_operands(3, 3, 1));
  const Operand updates = node.input(1);
  Rows rows = {};
  MIDGE_TRY(layer.agree(2, false, rows));
  MIDGE_REQUIRE(rows.axis < node.input(0).rank() - 1, layer.refuse());
  MIDGE_TRY(layer.fill_after(updates, rows, Filling::kZero));
  return layer.prepare();
}

}  // namespace midge::bounded
