// STABLEHLO_GATHER and STABLEHLO_SCATTER. kernels/movement/indexed_windows.h has the terms.
#include "midge/kernels/movement/indexed_windows.h"
#include "midge/ops/movement/movement.h"
#include "midge/ops/stablehlo/attributes.h"

namespace midge {
namespace {

// Which axis is which. The two operators have these under other names.
struct AxisOptions {
  int window_axes;   // Of the dense tensor: those that run along a window.
  int dropped_axes;  // Of the sparse one: those where a window is one wide, and has no dense axis.
  int indexed_axes;  // Of the sparse one: the axis that each index of a vector is for.
  int vector_axis;   // Of the indices. One past their last axis makes each index a vector.
};

class Indexing {
 public:
  explicit Indexing(Node& node) : node_(node), sparse_(node.input(0)), indices_(node.input(1)) {}

  Status read(AxisOptions fields) {
    MIDGE_TRY(expect_indices(node_, indices_));
    const Table options = node_.options();
    const auto vector_axis = options.get<int64_t>(fields.vector_axis);
    MIDGE_REQUIRE(vector_axis >= 0 && vector_axis <= indices_.rank(),
                  node_.bad_option("index_vector_dim", vector_axis));
    vector_axis_ = static_cast<int>(vector_axis);

    indexed_ = options.vector<int64_t>(fields.indexed_axes);
    MIDGE_REQUIRE(indexed_.size() == indices_.dim(vector_axis_), node_.bad_shape(indices_));
    uint32_t unused = 0;
    MIDGE_TRY(read_axes(indexed_, sparse_.rank(), false, unused));

    const Vector<int64_t> dropped = options.vector<int64_t>(fields.dropped_axes);
    const Vector<int64_t> along = options.vector<int64_t>(fields.window_axes);
    MIDGE_REQUIRE(dropped.size() + along.size() == sparse_.rank(), node_.bad_shape(sparse_));
    MIDGE_TRY(read_axes(dropped, sparse_.rank(), false, dropped_));
    dense_rank_ = along.size() + indices_.rank() - (vector_axis_ < indices_.rank() ? 1 : 0);
    return read_axes(along, dense_rank_, true, along_window_);
  }

  // The size of a window on each axis of the sparse tensor.
  Shape window_in(Operand dense) const {
    Shape window;
    int dense_axis = 0;
    for (int axis = 0; axis < sparse_.rank(); ++axis) {
      while (!has(dropped_, axis) && !has(along_window_, dense_axis)) ++dense_axis;
      window.append(has(dropped_, axis) ? 1 : dense.dim(dense_axis++));
    }
    return window;
  }

  Shape dense_shape(const Shape& window) const {
    Shape shape;
    for_each_dense_axis([&](bool is_along_window, int source) {
      shape.append(is_along_window ? window[source] : indices_.dim(source));
    });
    return shape;
  }

  // For a dense tensor of dense_shape() that is not empty.
  Status describe(const Shape& window, Operand dense, IndexedWindows& p) const {
    const int rank = sparse_.rank();
    p.rank = static_cast<uint8_t>(rank);
    p.element_bytes = bytes_per_element(sparse_);
    p.index_bytes = bytes_per_element(indices_);
    for (int axis = 0; axis < rank; ++axis) {
      MIDGE_REQUIRE(window[axis] <= sparse_.dim(axis), node_.bad_shape(sparse_));
      MIDGE_REQUIRE(window[axis] == 1 || !has(dropped_, axis),
                    node_.bad_option("slice size", window[axis]));
      p.axes[rank - 1 - axis] = {sparse_.dim(axis), window[axis], 0, -1};
    }
    const int32_t index_stride = indices_.shape().product(vector_axis_ + 1, indices_.rank());
    for (int32_t i = 0; i < indexed_.size(); ++i)
      p.axes[rank - 1 - indexed_[i]].index_at = i * index_stride;

    int places = indices_.rank() - (vector_axis_ < indices_.rank() ? 1 : 0);
    p.place_rank = static_cast<uint8_t>(places);
    int dense_axis = 0;
    for_each_dense_axis([&](bool is_along_window, int source) {
      const auto stride = static_cast<int32_t>(bytes_after_axis(dense, dense_axis++));
      if (is_along_window) {
        p.axes[rank - 1 - source].dense_stride = stride;
      } else {
        const uint32_t step = indexed_.empty() ? 0 : bytes_after_axis(indices_, source);
        p.places[--places] = {indices_.dim(source), static_cast<int32_t>(step), stride};
      }
    });
    return Status::kOk;
  }

 private:
  static bool has(uint32_t axes, int axis) { return (axes >> axis & 1) != 0; }

  // Sets a bit for each axis of the list.
  Status read_axes(Vector<int64_t> list, int rank, bool must_ascend, uint32_t& axes) const {
    for (int32_t i = 0; i < list.size(); ++i) {
      const int64_t axis = list[i];
      MIDGE_REQUIRE(axis >= 0 && axis < rank && !has(axes, static_cast<int>(axis)) &&
                        (!must_ascend || axes >> axis == 0),
                    node_.bad_option("axis", axis));
      axes |= 1U << axis;
    }
    return Status::kOk;
  }

  // Calls visit(true, an axis of the sparse tensor) or visit(false, an axis of the indices).
  template <class Visit>
  void for_each_dense_axis(Visit visit) const {
    int sparse_axis = 0;
    int index_axis = 0;
    for (int axis = 0; axis < dense_rank_; ++axis) {
      while (has(dropped_, sparse_axis)) ++sparse_axis;
      if (index_axis == vector_axis_) ++index_axis;
      const bool is_along_window = has(along_window_, axis);
      visit(is_along_window, is_along_window ? sparse_axis++ : index_axis++);
    }
  }

  Node& node_;
  Operand sparse_;
  Operand indices_;
  Vector<int64_t> indexed_;
  uint32_t dropped_ = 0;
  uint32_t along_window_ = 0;
  int vector_axis_ = 0;
  int dense_rank_ = 0;
};

// Defines the output. Leaves `windows` with no element size if there is nothing to combine.
Status read_scatter(Node& node, IndexedWindows& windows, Combiner& combiner) {
  enum Option { kIsSorted, kWindowAxes, kDroppedAxes, kIndexedAxes, kVectorAxis, kIsUnique, kBody };
  MIDGE_TRY(expect_mover(node, 3));
  const Operand input = node.input(0);
  const Operand updates = node.input(2);
  MIDGE_TRY(read_combiner(node, node.options().get<int32_t>(kBody), combiner));
  MIDGE_TRY(expect_combinable(node, combiner, updates));
  Indexing indexing(node);
  MIDGE_TRY(indexing.read({kWindowAxes, kDroppedAxes, kIndexedAxes, kVectorAxis}));
  const Shape window = indexing.window_in(updates);
  const Shape expected = indexing.dense_shape(window);
  MIDGE_REQUIRE(updates.shape() == expected && !expected.is_too_deep(), node.bad_shape(updates));
  if (updates.count() == 0 || input.count() == 0)
    return node.define_view(node.output(0), input.shape(), input);
  MIDGE_TRY(indexing.describe(window, updates, windows));
  return node.define_update(node.output(0), input.shape(), 0);
}

}  // namespace

template <class>
Status prepare_stablehlo_gather(Node& node) {
  enum Option { kWindowAxes, kDroppedAxes, kIndexedAxes, kVectorAxis, kWindow };
  MIDGE_TRY(expect_mover(node, 2));
  const Operand output = node.output(0);
  Indexing indexing(node);
  MIDGE_TRY(indexing.read({kWindowAxes, kDroppedAxes, kIndexedAxes, kVectorAxis}));
  Shape window;
  MIDGE_TRY(read_axis_option(node, {kWindow, "slice size", 0, -1}, window));
  MIDGE_TRY(node.define(output, indexing.dense_shape(window)));
  if (output.count() == 0) return Status::kOk;
  IndexedWindows params = {};
  MIDGE_TRY(indexing.describe(window, output, params));
  return node.emit<GatherWindows>(params, node.input(0), node.input(1), output);
}

template <class T>
Status prepare_stablehlo_scatter(Node& node) {
  using Kernel = ScatterWindows<StoredAs<T>>;
  typename Kernel::Params params = {};
  MIDGE_TRY(read_scatter(node, params.windows, params.combiner));
  if (params.windows.element_bytes == 0) return Status::kOk;
  params.bytes = node.input(0).memory().bytes;
  return node.emit<Kernel>(params, node.input(0), node.input(1), node.input(2), node.output(0));
}

}  // namespace midge

#define MIDGE_THIS_IS_stablehlo_indexing 1
#include "midge/ops/common/instantiate.inc"
