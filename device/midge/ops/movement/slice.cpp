// SLICE, STRIDED_SLICE, FlexStridedSlice and DYNAMIC_UPDATE_SLICE.
#include "midge/kernels/movement/slice.h"

#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/ops/common/flex.h"
#include "midge/ops/movement/walk.h"

namespace midge {
namespace {

// A slice of the node's first input, between its second and third.
class Slicing {
 public:
  explicit Slicing(Node& node)
      : node_(node), input_(node.input(0)), begins_(node.input(1)), ends_(node.input(2)) {}

  Status check_indices() const {
    MIDGE_TRY(expect_indices(node_, begins_));
    MIDGE_TRY(node_.expect_type(begins_.type(), ends_));
    return ends_.count() == begins_.count() ? Status::kOk : node_.bad_shape(ends_);
  }

  // These three describe the output's axes in order. The first two use up one of the input's.
  void add_cut(int entry, int32_t step, bool open_begin, SliceEnd end) {
    const int axis = params_.rank++;
    params_.axes[axis] = {input_.dim(axis), step, 0, static_cast<int8_t>(entry), open_begin, end};
    output_axes_[axis] = static_cast<int8_t>(end == SliceEnd::kSingle ? -1 : shape_.rank());
    if (end != SliceEnd::kSingle) add_new();
  }
  void add_whole(int count) {
    for (int i = 0; i < count; ++i) add_cut(-1, 1, true, SliceEnd::kOpen);
  }
  void add_new() { shape_.append(1); }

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

  Node& node_;
  Operand input_;
  Operand begins_;
  Operand ends_;
  DynamicSlice::Params params_ = {};
  int8_t output_axes_[kMaxRank] = {};  // -1 for an axis that is dropped.
  Shape shape_;
  bool is_bounded_ = false;
};

// In the order of STRIDED_SLICE's options.
enum StridedOption { kBeginMask, kEndMask, kEllipsisMask, kNewAxisMask, kShrinkMask, kEndIsOffset };

// `has(mask, entry)` says whether one of the masks has the bit of an entry.
template <class Has>
MIDGE_ALWAYS_INLINE Status lower_strided_slice(Node& node, Has has, bool end_is_offset) {
  MIDGE_TRY(expect_mover(node, 4));
  Slicing slicing(node);
  MIDGE_TRY(slicing.check_indices());
  const Operand steps = node.input(3);
  const int32_t entries = steps.count();
  MIDGE_TRY(expect_indices(node, steps));
  MIDGE_REQUIRE(steps.is_constant(), node.not_constant(steps));
  MIDGE_REQUIRE(entries == node.input(1).count() && entries <= 32, node.bad_shape(steps));

  // The axes that no entry names are taken whole: at the ellipsis, or else at the end.
  int unnamed = node.input(0).rank();
  for (int entry = 0; entry < entries; ++entry) {
    if (!has(kEllipsisMask, entry) && !has(kNewAxisMask, entry)) --unnamed;
  }
  MIDGE_REQUIRE(unnamed >= 0, node.bad_shape(steps));
  for (int entry = 0; entry < entries; ++entry) {
    if (has(kEllipsisMask, entry)) {
      slicing.add_whole(unnamed);
      unnamed = 0;
    } else if (has(kNewAxisMask, entry)) {
      slicing.add_new();
    } else {
      const auto step = saturate<int32_t>(steps.integer(entry));
      MIDGE_REQUIRE(step != 0, node.bad_value(steps, step));
      const SliceEnd end = has(kShrinkMask, entry) ? SliceEnd::kSingle
                           : has(kEndMask, entry)  ? SliceEnd::kOpen
                           : end_is_offset         ? SliceEnd::kOffset
                                                   : SliceEnd::kIndex;
      slicing.add_cut(entry, step, has(kBeginMask, entry), end);
    }
  }
  slicing.add_whole(unnamed);
  return slicing.lower();
}

}  // namespace

template <class>
Status prepare_slice(Node& node) {
  MIDGE_TRY(expect_mover(node, 3));
  Slicing slicing(node);
  MIDGE_TRY(slicing.check_indices());
  const int rank = node.input(0).rank();
  MIDGE_REQUIRE(node.input(1).count() == rank, node.bad_shape(node.input(1)));
  for (int axis = 0; axis < rank; ++axis) slicing.add_cut(axis, 1, false, SliceEnd::kSize);
  return slicing.lower();
}

template <class>
Status prepare_strided_slice(Node& node) {
  const Table options = node.options();
  const auto has = [&options](StridedOption mask, int entry) {
    return (options.get<uint32_t>(mask) >> entry & 1) != 0;
  };
  return lower_strided_slice(node, has, options.flag(kEndIsOffset));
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
  const auto has = [&](StridedOption mask, int entry) { return (masks[mask] >> entry & 1) != 0; };
  return lower_strided_slice(node, has, /*end_is_offset=*/false);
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
