// Reads what a slice does to each axis, from the operands and options of its operator.
#pragma once

#include <stdint.h>

#include "midge/kernels/movement/slice.h"
#include "midge/ops/movement/movement.h"

namespace midge {

// A slice of the node's first input, between its second and third.
class SliceForm {
 public:
  // In the order of STRIDED_SLICE's options.
  enum Option { kBeginMask, kEndMask, kEllipsisMask, kNewAxisMask, kShrinkMask, kEndIsOffset };

  explicit SliceForm(Node& node)
      : node_(node), input_(node.input(0)), begins_(node.input(1)), ends_(node.input(2)) {}

  // Call one of these three, once.
  MIDGE_ALWAYS_INLINE Status read_slice() {
    MIDGE_TRY(check_operands(3));
    MIDGE_REQUIRE(begins_.count() == input_.rank(), node_.bad_shape(begins_));
    for (int axis = 0; axis < input_.rank(); ++axis) add_cut(axis, 1, false, SliceEnd::kSize);
    return Status::kOk;
  }

  MIDGE_ALWAYS_INLINE Status read_strided_slice() {
    const Table options = node_.options();
    const auto has = [&options](Option mask, int entry) {
      return (options.get<uint32_t>(mask) >> entry & 1) != 0;
    };
    return read_strided_slice(has, options.flag(kEndIsOffset));
  }

  // `has(mask, entry)` says whether one of the masks has the bit of an entry.
  template <class Has>
  MIDGE_ALWAYS_INLINE Status read_strided_slice(Has has, bool end_is_offset) {
    MIDGE_TRY(check_operands(4));
    const Operand steps = node_.input(3);
    const int32_t entries = steps.count();
    MIDGE_TRY(expect_indices(node_, steps));
    MIDGE_REQUIRE(steps.is_constant(), node_.not_constant(steps));
    MIDGE_REQUIRE(entries == begins_.count() && entries <= 32, node_.bad_shape(steps));

    // The axes that no entry names are taken whole: at the ellipsis, or else at the end.
    int unnamed = input_.rank();
    for (int entry = 0; entry < entries; ++entry) {
      if (!has(kEllipsisMask, entry) && !has(kNewAxisMask, entry)) --unnamed;
    }
    MIDGE_REQUIRE(unnamed >= 0, node_.bad_shape(steps));
    for (int entry = 0; entry < entries; ++entry) {
      if (has(kEllipsisMask, entry)) {
        add_whole(unnamed);
        unnamed = 0;
      } else if (has(kNewAxisMask, entry)) {
        add_new();
      } else {
        const auto step = saturate<int32_t>(steps.integer(entry));
        MIDGE_REQUIRE(step != 0, node_.bad_value(steps, step));
        const SliceEnd end = has(kShrinkMask, entry) ? SliceEnd::kSingle
                             : has(kEndMask, entry)  ? SliceEnd::kOpen
                             : end_is_offset         ? SliceEnd::kOffset
                                                     : SliceEnd::kIndex;
        add_cut(entry, step, has(kBeginMask, entry), end);
      }
    }
    add_whole(unnamed);
    return Status::kOk;
  }

 protected:
  Node& node_;
  Operand input_;
  Operand begins_;
  Operand ends_;
  DynamicSlice::Params params_ = {};
  int8_t output_axes_[kMaxRank] = {};  // -1 for an axis that is dropped.
  Shape shape_;                        // Of the output, with sizes of 1 until they are worked out.

 private:
  Status check_operands(int count) const {
    MIDGE_TRY(expect_mover(node_, count));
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
};

}  // namespace midge
