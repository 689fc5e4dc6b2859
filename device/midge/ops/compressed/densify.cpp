// DENSIFY, which the loader also calls for a sparse constant that another operator reads.
#include "midge/kernels/compressed/densify.h"
#include "midge/loader/loader.h"
#include "midge/loader/schema_check.h"
#include "midge/ops/common/prepare.h"

namespace midge {
namespace {

enum SparsityField { kTraversalOrder, kBlockMap, kLevels };
enum LevelField { kFormat, kDenseSize, kSegments, kIndices = 4 };
enum LevelFormat { kDense, kCompressedRows };
enum IndexType { kInt32Indices = 1, kUint16Indices, kUint8Indices };

struct IndexArray {
  const uint8_t* data;
  int32_t count;
  uint8_t width;

  int32_t operator[](int32_t index) const { return packed_index(data, width, index); }
};

// The field is a union of vectors of int32, uint16 and uint8.
IndexArray index_array(Table level, int field) {
  const Table holder = level.table(field + 1);
  const auto array = [](auto vector) {
    return IndexArray{vector.data(), vector.size(), sizeof(vector[0])};
  };
  const auto kind = level.get<uint8_t>(field);
  if (kind == kInt32Indices) return array(holder.vector<int32_t>(0));
  return kind == kUint16Indices ? array(holder.vector<uint16_t>(0))
                                : array(holder.vector<uint8_t>(0));
}

class SparseLayout {
 public:
  SparseLayout(Node& node, Operand input)
      : node_(node), input_(input), sparsity_(input.stored().sparsity()) {}

  Status emit(Operand output) {
    MIDGE_TRY(check_fields(node_.loader(), sparsity_, known_fields::kSparsity));
    p_.depth = sparsity_.vector<int32_t>(kTraversalOrder).size();
    p_.leaf_bytes = type_bits(input_.type()) / 8;
    p_.output_bytes = static_cast<int32_t>(output.memory().bytes);
    MIDGE_REQUIRE(p_.leaf_bytes > 0, node_.bad_type(input_));
    MIDGE_REQUIRE(p_.depth <= Densify::kMaxLevels, too_complex());
    MIDGE_TRY(measure_levels());
    int64_t nodes = 1;
    for (int32_t depth = 0; depth < p_.depth; ++depth) {
      MIDGE_TRY(read_level(depth, nodes));
      MIDGE_REQUIRE(nodes <= kMaxBytes, node_.bad_shape(input_));
    }
    MIDGE_REQUIRE(nodes * p_.leaf_bytes <= input_.memory().bytes, node_.bad_shape(input_));
    const Memory* const a = arrays_;
    return node_.emit<Densify>(p_, input_, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], output);
  }

 private:
  Status too_complex() {
    return node_.unsupported(
        "Its sparse format has more than 8 levels, or more than 4 compressed ones. Convert without "
        "sparsity.");
  }

  // The file numbers the tensor's axes first, and then the axes of a block.
  Status measure_levels() {
    const Vector<int32_t> order = sparsity_.vector<int32_t>(kTraversalOrder);
    const Vector<int32_t> blocked = sparsity_.vector<int32_t>(kBlockMap);
    const Shape shape = input_.shape();
    MIDGE_REQUIRE(p_.depth == shape.rank() + blocked.size(), node_.bad_shape(input_));
    int32_t depth_of[Densify::kMaxLevels] = {};
    uint32_t seen = 0;
    for (int32_t depth = 0; depth < p_.depth; ++depth) {
      const int32_t axis = order[depth];
      MIDGE_REQUIRE(axis >= 0 && axis < p_.depth && (seen >> axis & 1) == 0,
                    node_.bad_value(input_, axis));
      seen |= 1U << axis;
      depth_of[axis] = depth;
      if (axis < shape.rank()) {
        p_.levels[depth] = {shape[axis], shape.product(axis + 1, shape.rank()) * p_.leaf_bytes, 0,
                            0};
      }
    }
    for (int32_t i = 0; i < blocked.size(); ++i) {
      MIDGE_REQUIRE(blocked[i] >= 0 && blocked[i] < shape.rank(),
                    node_.bad_value(input_, blocked[i]));
      const int32_t depth = depth_of[shape.rank() + i];
      const auto size = sparsity_.tables(kLevels)[depth].get<int32_t>(kDenseSize);
      Densify::Level& outer = p_.levels[depth_of[blocked[i]]];
      MIDGE_REQUIRE(size > 0 && outer.size % size == 0, node_.bad_value(input_, size));
      p_.levels[depth] = {size, outer.stride, 0, 0};
      outer.size /= size;
      outer.stride *= size;
    }
    return Status::kOk;
  }

  // Turns the number of nodes at this level into the number at the next.
  Status read_level(int32_t depth, int64_t& nodes) {
    Densify::Level& level = p_.levels[depth];
    const Table stored = sparsity_.tables(kLevels)[depth];
    MIDGE_TRY(check_fields(node_.loader(), stored, known_fields::kDimension));
    const auto format = stored.get<uint8_t>(kFormat);
    MIDGE_REQUIRE(format <= kCompressedRows, node_.bad_option("sparse format", format));
    if (format == kDense) {
      nodes *= level.size;
      return Status::kOk;
    }
    MIDGE_REQUIRE(array_count_ < 2 * Densify::kMaxCompressed, too_complex());
    const auto kind = greater(stored.get<uint8_t>(kSegments), stored.get<uint8_t>(kIndices));
    MIDGE_REQUIRE(kind <= kUint8Indices, node_.bad_option("type of sparse index", kind));
    const IndexArray segments = index_array(stored, kSegments);
    const IndexArray indices = index_array(stored, kIndices);
    MIDGE_REQUIRE(segments.count > nodes, node_.bad_shape(input_));
    int32_t children = 0;
    for (int32_t i = 0; i <= nodes; children = segments[i++]) {
      MIDGE_REQUIRE(segments[i] >= children && segments[i] <= indices.count,
                    node_.bad_value(input_, segments[i]));
    }
    for (int32_t i = 0; i < children; ++i) {
      MIDGE_REQUIRE(indices[i] >= 0 && indices[i] < level.size,
                    node_.bad_value(input_, indices[i]));
    }
    nodes = children;
    level.segment_width = add_array(segments);
    level.index_width = add_array(indices);
    return Status::kOk;
  }

  uint8_t add_array(IndexArray array) {
    if (array.count > 0) {
      arrays_[array_count_] = {node_.loader().in_model(array.data),
                               static_cast<uint32_t>(array.count) * array.width};
    }
    ++array_count_;
    return array.width;
  }

  Node& node_;
  Operand input_;
  Table sparsity_;
  Densify::Params p_ = {};
  Memory arrays_[2 * Densify::kMaxCompressed];
  int array_count_ = 0;
};

}  // namespace

template <class>
Status prepare_densify(Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(input.type(), output));
  MIDGE_REQUIRE(input.is_encoded() && input.stored().sparsity().present(), node.bad_type(input));
  MIDGE_TRY(node.define(output, input.shape()));
  return output.count() > 0 ? SparseLayout(node, input).emit(output) : Status::kOk;
}

}  // namespace midge

#define MIDGE_THIS_IS_densify 1
#include "midge/ops/common/instantiate.inc"
