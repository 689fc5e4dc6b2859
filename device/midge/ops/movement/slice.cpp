// SLICE, STRIDED_SLICE, FlexStridedSlice and DYNAMIC_UPDATE_SLICE.
#include "midge/ops/movement/slice.h"

#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/ops/common/flex.h"
#include "midge/ops/movement/walk.h"

namespace midge {
namespace {

class Slicing : public SliceForm {
 public:
  using SliceForm::SliceForm;

  Status lower() {
    if (shape_.is_too_deep()) return node_.define(node_.output(0), shape_);
    Walk walk(input_);
    bool is_constant = true;
    for (int i = 0; i < params_.rank; ++i) {
      SliceAxis& axis = params_.axes[i];
      is_constant = is_constant && knows_begin(axis) && knows_end(axis);
      if (!knows_count(axis)) {
        MIDGE_TRY(plan_unknown_count(i));
      } else {
        const Cut cut = axis.cut(known_begin(axis), known_end(axis));
        MIDGE_REQUIRE(cut.count >= 0, out_of_range(axis));
        axis.count = cut.count;
        walk.cut(i, cut.start, cut.count, axis.step);
      }
      if (output_axes_[i] >= 0) shape_[output_axes_[i]] = axis.count;
    }
    return is_constant ? walk.define(node_, node_.output(0), shape_, input_) : lower_dynamic();
  }

 private:
  bool knows_begin(const SliceAxis& axis) const { return axis.open_begin || begins_.is_constant(); }
  bool knows_end(const SliceAxis& axis) const {
    return axis.end == SliceEnd::kOpen || axis.end == SliceEnd::kSingle || ends_.is_constant();
  }
  bool takes_the_rest(const SliceAxis& axis) const {
    return axis.end == SliceEnd::kOpen || (axis.end == SliceEnd::kSize && known_end(axis) == -1);
  }
  bool knows_count(const SliceAxis& axis) const {
    const bool follows_begin = axis.end != SliceEnd::kIndex && !takes_the_rest(axis);
    return knows_end(axis) && (knows_begin(axis) || follows_begin);
  }

  // Without a constant, the place that leaves the most room.
  int32_t known_begin(const SliceAxis& axis) const {
    if (axis.open_begin || !begins_.is_constant()) return axis.step > 0 ? 0 : -1;
    return saturate<int32_t>(begins_.integer(axis.entry));
  }
  int32_t known_end(const SliceAxis& axis) const {
    return axis.entry >= 0 && ends_.is_constant() ? saturate<int32_t>(ends_.integer(axis.entry))
                                                  : 0;
  }

  Status out_of_range(const SliceAxis& axis) const {
    const int32_t begin = known_begin(axis);
    const bool begins_well = axis.end == SliceEnd::kSize && begin >= 0 && begin <= axis.size;
    return begins_well ? node_.bad_value(ends_, known_end(axis)) : node_.bad_value(begins_, begin);
  }

  // A count that depends on data is what the file promises, or for the first axis has a bound.
  Status plan_unknown_count(int index) {
    SliceAxis& axis = params_.axes[index];
    axis.count = promised_dim(node_.output(0), shape_.rank(), output_axes_[index]);
    if (axis.count >= 0) return Status::kOk;
    // The converter writes a loop's list with slices that leave every axis open, though only the
    // first one varies.
    const bool is_list = is_bounded_ && node_.graph().is_called();
    if (index == 0 && output_axes_[0] == 0) is_bounded_ = true;
    MIDGE_REQUIRE(index == 0 ? is_bounded_ : is_list, node_.variable_shape(node_.output(0)));
    axis.count = SliceAxis{axis.size, axis.step, 0, 0, true, SliceEnd::kOpen}.cut(0, 0).count;
    return Status::kOk;
  }

  // The two ends of a loop's list are views, so that writing one item does not copy all the others.
  Bound choose_bound() const {
    bool is_view = node_.graph().is_called() && input_.memory().is_buffer() &&
                   node_.loader().request().options.keep < Keep::kLayerTensors &&
                   shape_ == input_.shape();
    for (int i = 0; i < params_.rank; ++i) {
      is_view = is_view && params_.axes[i].step == 1 && output_axes_[i] == i;
    }
    const SliceAxis& rows = params_.axes[0];
    if (is_view && knows_begin(rows) && known_begin(rows) == 0) return Bound::kHead;
    return is_view && takes_the_rest(rows) ? Bound::kTail : Bound::kPadded;
  }

  Status lower_dynamic() {
    const Operand output = node_.output(0);
    params_.element_bytes = bytes_per_element(input_);
    params_.index_bytes = bytes_per_element(begins_);
    const Bound bound = is_bounded_ ? choose_bound() : Bound::kExact;
    if (bound > Bound::kPadded) {
      MIDGE_TRY(node_.define_bounded_view(output, input_, bound));
      return node_.emit<DynamicSlice>(params_, Memory(), begins_, ends_, Memory(), output.extent());
    }
    MIDGE_TRY(is_bounded_ ? node_.define_bounded(output, shape_) : node_.define(output, shape_));
    return node_.emit<DynamicSlice>(params_, input_, begins_, ends_, output, output.extent());
  }

  bool is_bounded_ = false;
};

}  // namespace

template <class>
Status prepare_slice(Node& node) {
  Slicing slicing(node);
  MIDGE_TRY(slicing.read_slice());
  return slicing.lower();
}

template <class>
Status prepare_strided_slice(Node& node) {
  Slicing slicing(node);
  MIDGE_TRY(slicing.read_strided_slice());
  return slicing.lower();
}

// The converter leaves this for the types that LiteRT's own lacks, such as complex64 and float64.
template <class>
Status prepare_flex_strided_slice(Node& node) {
  const FlexAttributes attributes(node.custom_options());
  MIDGE_TRY(expect_intact(node, attributes));
  const auto read = [&](const char* name) {
    return static_cast<uint32_t>(attributes.integer(name));
  };
  // Unlike LiteRT, TensorFlow takes the index of a dropped axis whatever begin_mask says.
  const uint32_t dropped = read("shrink_axis_mask");
  const uint32_t masks[] = {read("begin_mask") & ~dropped, read("end_mask"), read("ellipsis_mask"),
                            read("new_axis_mask"), dropped};
  const auto has = [&](SliceForm::Option mask, int entry) {
    return (masks[mask] >> entry & 1) != 0;
  };
  Slicing slicing(node);
  MIDGE_TRY(slicing.read_strided_slice(has, /*end_is_offset=*/false));
  return slicing.lower();
}

template <class>
Status prepare_dynamic_update_slice(Node& node) {
  MIDGE_TRY(expect_mover(node, 3));
  const Operand input = node.input(0);
  const Operand update = node.input(1);
  const Operand starts = node.input(2);
  const int rank = input.rank();
  MIDGE_TRY(node.expect_type(input.type(), update));
  MIDGE_TRY(node.expect_rank(update, rank));
  MIDGE_TRY(expect_indices(node, starts));
  MIDGE_REQUIRE(starts.count() == rank, node.bad_shape(starts));
  UpdateSlice::Params params = {
      {}, {}, static_cast<uint8_t>(rank), bytes_per_element(input), bytes_per_element(starts)};
  for (int axis = 0; axis < rank; ++axis) {
    MIDGE_REQUIRE(update.dim(axis) <= input.dim(axis), node.bad_shape(update));
    params.dims[axis] = input.dim(axis);
    params.update_dims[axis] = update.dim(axis);
  }
  MIDGE_TRY(node.define_update(node.output(0), input.shape(), 0));
  return node.emit<UpdateSlice>(params, input, update, starts, node.output(0));
}

}  // namespace midge

#define MIDGE_THIS_IS_slice 1
#include "midge/ops/common/instantiate.inc"
