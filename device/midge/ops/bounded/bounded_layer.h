// Runs an ordinary operator on bounded tensors, without its knowing.
//
// The operator computes every row that there is room for. Before that, the rows after the true ones
// may be given a value that does no harm. Afterwards, the result gets its number of rows, and zeros
// after them. The rows need not lie along the first axis, as long as all the axes before theirs
// have size 1: the bytes of [1, n, 4] are those of [n, 4].
#pragma once

#include <stdint.h>

#include "midge/kernels/control/row_counts.h"
#include "midge/loader/node.h"
#include "midge/ops/bounded/forecast.h"

namespace midge {

// A number of rows.
struct Rows {
  Memory count;  // An int32. Absent if the number is fixed, and is the forecast.
  Forecast forecast;
  int axis;

  Rows along(int other_axis) const { return {count, forecast, other_axis}; }
};

// What the rows after the true ones are to hold.
enum class Filling : uint8_t {
  kZero,  // The zero point.
  kOne,
  kLowest,  // For floats, these two are finite, like LiteRT's maximum and minimum of nothing.
  kHighest,
  kBelowAll,  // These two are infinite.
  kAboveAll,
  kNotZero,
};

// Changes the records of a layer's tensors for a while. They get their own back when it ends.
class Disguises {
 public:
  Disguises() = default;
  Disguises(const Disguises&) = delete;
  Disguises& operator=(const Disguises&) = delete;
  ~Disguises() { remove_all(); }

  // The record, which the caller may now change. Null if there are too many.
  TensorRecord* add(Operand tensor);
  void remove_all();

 private:
  static constexpr int kMost = kMaxRank + 2;  // Enough to pack or unpack any shape.
  TensorRecord* places_[kMost];
  TensorRecord originals_[kMost];
  int count_ = 0;
};

class BoundedLayer {
 public:
  BoundedLayer(Node& node, int32_t code) : node_(node), code_(code) {}

  Node& node() const { return node_; }
  // Takes the number as a constant, since to refer to an operator's entry would link it.
  template <int32_t kCode>
  bool is() const {
    return code_ == kCode;
  }
  Status refuse() const;

  // Those of a bounded tensor, which has no disguise yet.
  Rows rows_of(Operand tensor) const { return rows_of(tensor, tensor.row_axis()); }
  // The same for any tensor and axis.
  Rows rows_of(Operand tensor, int axis) const;
  // A new count, which is (one of `sizes` - first) * times. It leaves the rest of `rows` as it is.
  Status read_rows(Operand sizes, int32_t position, int32_t first, int32_t times, Rows& rows);
  Status expect(Rows rows, RowRelation relation, Rows other);

  // --- Before the operator. Each of these disguises an input as a tensor that is not bounded.

  // With only its first rows.
  Status narrow(Operand input, int32_t rows);
  // The same, once a step has checked that it has just so many.
  Status fix(Operand input, int32_t rows);
  Status fill_after(Operand input, Rows rows, Filling filling);
  // As a constant. A step checks all of its sizes but `varying_count` of them from `position` on,
  // which are given as `value`. If there is no forecast, the others are taken to be 0.
  Status assume_sizes(Operand input, int32_t position = -1, int32_t value = 0,
                      int32_t varying_count = 1);

  // Checks that the first inputs have the same rows, and gives those. With `broadcasts`, their last
  // axes line up and one row stands for any number. Otherwise their first axes line up.
  Status agree(int inputs, bool broadcasts, Rows& rows);

  // --- The operator

  Status prepare() { return node_.entry()->prepare(node_); }

  // --- After it

  void remove_disguises() { disguises_.remove_all(); }
  // Makes an output undefined again, and gives the memory that it had.
  static Memory take(Operand output);
  // Leaves an output with only these rows. It is bounded unless their number is fixed.
  Status finish(Operand output, Rows rows);
  // Runs the operator, and finishes every output.
  Status prepare_and_finish(Rows rows);

 private:
  Status disguise(Operand input, TensorRecord*& record);
  bool shares_count(Operand output, Rows rows) const;

  Node& node_;
  int32_t code_;
  Disguises disguises_;
};

}  // namespace midge
