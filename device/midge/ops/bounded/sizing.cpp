#include "midge/ops/bounded/sizing.h"

#include "midge/kernels/movement/rows.h"
#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/ops/movement/slice.h"

namespace midge::bounded {
namespace {

// Works out what each axis of a slice gives, where the input's rows or the slice's ends vary.
class RowSlicing : public SliceForm {
 public:
  explicit RowSlicing(BoundedLayer& layer)
      : SliceForm(layer.node()),
        layer_(layer),
        begin_sizes_(node_, begins_),
        end_sizes_(node_, ends_) {}

  Status lower() {
    MIDGE_REQUIRE(!shape_.is_too_deep(), node_.bad_shape(input_));
    int row_axis = input_.is_bounded() ? input_.row_axis() : -1;
    Forecast counts[kMaxRank];
    for (int i = 0; i < params_.rank; ++i) {
      counts[i] = forecast_count(i);
      if (row_axis < 0 && !counts[i].is_fixed()) row_axis = i;
    }
    const bool has_constant_ends = begins_.is_constant() && ends_.is_constant();
    if (input_.is_bounded() && has_constant_ends && is_whole(params_.axes[row_axis]))
      return layer_.prepare_and_finish(layer_.rows_of(input_).along(output_axes_[row_axis]));
    // Without a forecast, the operator does as well by itself if only its first axis can vary.
    const bool has_forecast = (begin_sizes_.are_known() && !begins_.is_constant()) ||
                              (end_sizes_.are_known() && !ends_.is_constant());
    const bool is_own = row_axis < 0 || (row_axis == 0 && output_axes_[0] == 0);
    if (!input_.is_bounded() && !has_forecast && is_own) return layer_.prepare();

    for (int i = 0; i < params_.rank; ++i) {
      MIDGE_REQUIRE(i == row_axis || counts[i].is_fixed(), layer_.refuse());
      MIDGE_REQUIRE(i == row_axis || counts[i].when_full >= 0, node_.bad_shape(input_));
      params_.axes[i].count = counts[i].most();
      if (output_axes_[i] >= 0) shape_[output_axes_[i]] = counts[i].most();
    }
    return emit(greater(row_axis, 0), row_axis >= 0 ? counts[row_axis] : Forecast{0, 0});
  }

 private:
  bool is_whole(const SliceAxis& axis) const {
    if (axis.entry < 0) return true;
    const bool is_to_end = axis.end == SliceEnd::kOpen ||
                           (axis.end == SliceEnd::kSize && ends_.integer(axis.entry) == -1);
    return axis.step == 1 && is_to_end && (axis.open_begin || begins_.integer(axis.entry) == 0);
  }

  static int32_t count_in(SliceAxis axis, int32_t size, int32_t begin, int32_t end) {
    axis.size = greater<int32_t>(size, 0);
    return axis.cut(begin, end).count;
  }

  Forecast forecast_count(int index) const {
    const SliceAxis& axis = params_.axes[index];
    const Forecast size = forecast_dim(node_, input_, index);
    if (axis.entry < 0) return size;
    if (axis.end == SliceEnd::kSingle) return {1, 1};
    const bool has_begin = axis.open_begin || begin_sizes_.are_known();
    const bool has_end = axis.end == SliceEnd::kOpen || end_sizes_.are_known();
    const Forecast begin = has_begin && !axis.open_begin ? begin_sizes_[axis.entry] : Forecast{};
    const Forecast end =
        has_end && axis.end != SliceEnd::kOpen ? end_sizes_[axis.entry] : Forecast{};
    if (axis.end == SliceEnd::kSize && has_end && end.most() == 0 && end.when_full != -1)
      return end;
    if (axis.end == SliceEnd::kSize && has_end && end.most() > 0)
      return {lesser(end.when_empty, axis.size), lesser(end.when_full, axis.size)};

    if (has_begin && has_end && begin.is_fixed()) {
      if (end.is_fixed()) return count_between(axis, size, begin.when_full, end.when_full);
      // A count from the front only grows with the end.
      if (axis.step > 0 && end.when_empty >= 0 && end.when_full >= 0 && begin.when_full >= 0) {
        const auto count_to = [&](int32_t at) { return axis.cut(begin.when_full, at).count; };
        if (!size.is_fixed()) return {0, count_to(end.most())};
        return {count_to(end.when_empty), count_to(end.when_full)};
      }
    }
    const int32_t promised = promised_dim(node_.output(0), shape_.rank(), output_axes_[index]);
    if (promised >= 0) return {promised, promised};
    return {0, SliceAxis{axis.size, axis.step, 0, 0, true, SliceEnd::kOpen}.cut(0, 0).count};
  }

  // x[-3:5] takes most from neither the fewest rows nor the most, but from 3 to 5 of them.
  static Forecast count_between(const SliceAxis& axis, Forecast size, int32_t begin, int32_t end) {
    const Forecast count = {count_in(axis, size.when_empty, begin, end),
                            count_in(axis, size.when_full, begin, end)};
    if (size.is_fixed()) return count;
    int32_t most = count.most();
    const int32_t indices[] = {begin, end};
    for (const int32_t index : indices) {
      const int32_t distance = index < 0 ? ~index : index;
      for (int32_t rows = distance; rows < axis.size && rows - distance < 2; ++rows)
        most = greater(most, count_in(axis, rows, begin, end));
    }
    return most > count.most() ? Forecast{0, most} : count;
  }

  Status emit(int row_axis, Forecast forecast) {
    const Operand output = node_.output(0);
    params_.element_bytes = bytes_per_element(input_);
    params_.index_bytes = bytes_per_element(begins_);
    params_.row_axis = static_cast<uint8_t>(row_axis);
    MIDGE_TRY(node_.define(output, shape_));
    const Memory count = forecast.is_fixed() ? Memory() : node_.scratch(sizeof(int32_t));
    MIDGE_TRY(
        node_.emit<SliceRows>(params_, input_, input_.extent(), begins_, ends_, output, count));
    return layer_.finish(output, {count, forecast, output_axes_[row_axis]});
  }

  BoundedLayer& layer_;
  Sizes begin_sizes_;
  Sizes end_sizes_;
};

bool is_arithmetic_on_sizes(const Node& node) {
  bool varies = false;
  for (int i = 0; i < node.input_count(); ++i) {
    const Operand input = node.input(i);
    if (!input.present()) continue;
    if (input.count() > kMostSizes || !forecast_values(node, input).is_known()) return false;
    varies = varies || !input.is_constant();
  }
  for (int i = 0; i < node.output_count(); ++i) {
    if (i == kMaxRank || node.output(i).count() > kMostSizes) return false;
  }
  return varies;
}

// Runs the layer now, on one of the two forecasts of its inputs. Leaves null results if it fails,
// as a division by the number of rows does for none.
Status fold_forecast(BoundedLayer& layer, Ref ForecastValues::*which, ForecastValues* results) {
  Node& node = layer.node();
  Disguises disguises;
  for (int i = 0; i < node.input_count(); ++i) {
    const Operand input = node.input(i);
    if (!input.present() || input.is_constant()) continue;
    const Ref values = forecast_values(node, input).*which;
    TensorRecord* record = disguises.add(input);
    if (record == nullptr) return Status::kOk;
    record->data = values;
  }
  uint32_t bytes[kMaxRank];
  for (int i = 0; i < node.output_count(); ++i) {
    if (disguises.add(node.output(i)) == nullptr) return Status::kOk;
    bytes[i] = BoundedLayer::take(node.output(i)).bytes;
  }
  node.force_folding();
  const bool succeeds = layer.prepare() == Status::kOk;
  node.forbid_folding();
  for (int i = 0; succeeds && i < node.output_count(); ++i) {
    const Memory result = node.output(i);
    if (result.is_constant() && result.bytes == bytes[i]) results[i].*which = result.ref;
  }
  return node.loader().memory_status();
}

// Adds rows at both ends of the output, which so far has the input's own.
Status pad_rows(BoundedLayer& layer, Rows rows, Forecast total) {
  Node& node = layer.node();
  const Operand output = node.output(0);
  Shape shape = output.shape();
  MIDGE_REQUIRE(shape.product(0, rows.axis) == 1, layer.refuse());
  const int32_t room = shape[rows.axis];
  shape[rows.axis] = total.most();
  const Memory inner = BoundedLayer::take(output);
  MIDGE_TRY(node.define(output, shape));
  const Memory count = node.scratch(sizeof(int32_t));
  const PadRows::Params params = {room,
                                  total.most(),
                                  bytes_after_axis(output, rows.axis),
                                  zero_pattern(output),
                                  static_cast<uint8_t>(2 * rows.axis),
                                  bytes_per_element(node.input(1)),
                                  bytes_per_element(output)};
  MIDGE_TRY(
      node.emit<PadRows>(params, inner, rows.count, node.input(1), node.input(2), output, count));
  return layer.finish(output, {count, total, rows.axis});
}

}  // namespace

Status lower_shape(BoundedLayer& layer) {
  Node& node = layer.node();
  MIDGE_TRY(layer.prepare());
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  const Rows rows = layer.rows_of(input);
  const Memory bounds = BoundedLayer::take(output);
  MIDGE_TRY(node.define(output, Shape::of(input.rank())));
  note_sizes(node, output, input.shape(), rows.axis, rows.forecast);
  MIDGE_TRY(node.emit_copy(bounds, output));
  // The high half of an int64 is 0 already.
  const uint32_t offset = rows.axis * bytes_per_element(output);
  return node.emit_copy(rows.count, node.view(output, offset, sizeof(int32_t)));
}

Status lower_slice(BoundedLayer& layer) {
  RowSlicing slicing(layer);
  MIDGE_TRY(layer.is<ops::slice.id.code>() ? slicing.read_slice() : slicing.read_strided_slice());
  return slicing.lower();
}

// The operator pads the other axes, with margins of 0 for the rows.
Status lower_pad(BoundedLayer& layer) {
  Node& node = layer.node();
  MIDGE_TRY(node.expect_operands(2, 3, 1));
  const Operand input = node.input(0);
  const Operand margins = node.input(1);
  MIDGE_REQUIRE(margins.count() == 2 * input.rank(), node.bad_shape(margins));
  const Sizes sizes(node, margins);
  if (!input.is_bounded() && (!sizes.are_known() || sizes.first_varying() < 0)) {
    if (sizes.are_known()) MIDGE_TRY(layer.assume_sizes(margins));
    return layer.prepare();
  }

  const Rows rows =
      layer.rows_of(input, input.is_bounded() ? input.row_axis() : sizes.first_varying() / 2);
  const int32_t promised = promised_dim(node.output(0), input.rank(), rows.axis);
  Forecast total = {promised, promised};
  if (sizes.are_known()) {
    const Forecast before = sizes[2 * rows.axis];
    const Forecast after = sizes[2 * rows.axis + 1];
    if (margins.is_constant() && before.when_full == 0 && after.when_full == 0)
      return layer.prepare_and_finish(rows);
    total = rows.forecast.plus(before).plus(after);
  }
  MIDGE_REQUIRE(sizes.are_known() || promised >= 0, node.not_constant(margins));
  MIDGE_REQUIRE(!layer.is<ops::mirror_pad.id.code>(), layer.refuse());
  MIDGE_TRY(layer.assume_sizes(margins, 2 * rows.axis, 0, 2));
  MIDGE_TRY(layer.prepare());
  layer.remove_disguises();
  return pad_rows(layer, rows, total);
}

Status lower_repetition(BoundedLayer& layer) {
  Node& node = layer.node();
  MIDGE_TRY(node.expect_operands(2, 2, 1));
  const bool fills = layer.is<ops::fill.id.code>();
  const bool tiles = layer.is<ops::tile.id.code>();
  const Operand input = node.input(fills ? 1 : 0);
  const Operand given = node.input(fills ? 0 : 1);
  const Sizes sizes(node, given);
  MIDGE_REQUIRE(sizes.are_known(), node.not_constant(given));
  const int added = given.count() - input.rank();
  MIDGE_REQUIRE(added == 0 || (added > 0 && !tiles), node.bad_shape(given));

  const int axis = input.is_bounded() ? input.row_axis() + added : sizes.first_varying();
  if (axis < 0 || (tiles && input.is_bounded())) {
    MIDGE_REQUIRE(axis < 0 || sizes[axis].when_full == 1, layer.refuse());
    MIDGE_TRY(layer.assume_sizes(given));
    return layer.prepare_and_finish(axis < 0 ? Rows() : layer.rows_of(input));
  }
  const int32_t own = axis >= added ? input.dim(axis - added) : 1;
  MIDGE_REQUIRE(tiles || input.is_bounded() || own == 1, layer.refuse());
  Rows rows = {{}, sizes[axis].times(tiles ? own : 1), axis};
  MIDGE_TRY(layer.read_rows(given, axis, 0, tiles ? own : 1, rows));
  if (input.is_bounded()) {
    MIDGE_REQUIRE(!rows.forecast.is_fixed() || rows.forecast.most() <= own, layer.refuse());
    MIDGE_TRY(layer.expect(layer.rows_of(input), RowRelation::kEqual, rows));
  }
  MIDGE_TRY(layer.assume_sizes(given, axis, input.is_bounded() ? own : sizes[axis].most()));
  return layer.prepare_and_finish(rows);
}

// Only for the integers from a constant up to a size, one by one.
Status lower_range(BoundedLayer& layer) {
  Node& node = layer.node();
  const Operand start = node.input(0);
  const Operand limit = node.input(1);
  const Operand delta = node.input(2);
  const Sizes sizes(node, limit);
  const auto is_known = [](Operand x) { return x.is_constant() && x.count() == 1; };
  if (!sizes.are_known() || limit.count() != 1 || !is_known(start) || !is_known(delta))
    return layer.prepare();
  if (sizes[0].is_fixed()) {
    MIDGE_TRY(layer.assume_sizes(limit));
    return layer.prepare();
  }
  const auto first = saturate<int32_t>(start.integer(0));
  MIDGE_REQUIRE(delta.integer(0) == 1 && first >= 0, layer.refuse());
  Rows rows = {{}, sizes[0].plus({-first, -first}), 0};
  MIDGE_TRY(layer.read_rows(limit, 0, first, 1, rows));
  MIDGE_TRY(layer.assume_sizes(limit, 0, greater(sizes[0].most(), first)));
  return layer.prepare_and_finish(rows);
}

Status prepare_and_forecast(BoundedLayer& layer) {
  Node& node = layer.node();
  MIDGE_TRY(layer.prepare());
  // A view has the forecast of its source already.
  const bool is_new = !forecast_values(node, node.output(node.output_count() - 1)).is_known();
  if (!is_new || !is_arithmetic_on_sizes(node)) return Status::kOk;
  ForecastValues results[kMaxRank];
  MIDGE_TRY(fold_forecast(layer, &ForecastValues::when_empty, results));
  MIDGE_TRY(fold_forecast(layer, &ForecastValues::when_full, results));
  for (int i = 0; i < node.output_count(); ++i) {
    if (results[i].is_known()) note_values(node, node.output(i), results[i]);
  }
  return Status::kOk;
}

}  // namespace midge::bounded
