// The options tables of the .tflite schema, field by field. Two things follow from them at compile
// time: how many fields of each table midge knows, and how a table becomes the C struct that a TFLM
// kernel or a delegate plugin is given. No firmware holds the descriptions themselves.
#pragma once

#include <stdint.h>

#include "midge/types/type.h"

namespace midge {

// What a field holds in the file, and what it becomes in the struct.
enum class OptionKind : uint8_t {
  kNone,         // There is no such field.
  kInt,          // An int32.
  kFloat,        // A float.
  kLong,         // An int64, which the struct cuts to an int.
  kBool,         // A byte, as a bool.
  kEnum,         // A byte, as an int.
  kEnumFromOne,  // The same, where the struct's enum keeps 0 for "unknown".
  kType,         // A tensor type, which the struct numbers in its own way.
  kDims,         // A vector of int32, as an array of eight and then their count.
  kFloats,       // A vector of floats, as their count and then a pointer.
  kFileOnly,     // Anything that midge puts in no struct.
};

struct OptionField {
  uint8_t number;  // Its place among the table's fields in the schema.
  const char* name;
  OptionKind kind;
  uint8_t fallback;  // Its value where the file leaves it out.
};

struct OptionTable {
  static constexpr int kMostFields = 8;
  // The schema has two unions of options tables. Here the second is numbered from this on.
  static constexpr int kSecondUnion = 128;

  uint8_t number;                   // In the union.
  OptionField fields[kMostFields];  // In the order of the struct's members.
};

// Each is named as in the schema, without "Options". A table that is not here has no fields, or is
// one of the StableHLO tables that midge does not read.
namespace option_tables {

constexpr OptionKind kInt = OptionKind::kInt, kFloat = OptionKind::kFloat,
                     kLong = OptionKind::kLong, kBool = OptionKind::kBool,
                     kEnum = OptionKind::kEnum, kEnumFromOne = OptionKind::kEnumFromOne,
                     kType = OptionKind::kType, kDims = OptionKind::kDims,
                     kFloats = OptionKind::kFloats, kFileOnly = OptionKind::kFileOnly;

// A fallback that is left out is 0. GCC 7 could not evaluate these tables as C++14 if the member
// had an initialiser to say so.
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif
// clang-format off
inline constexpr OptionTable kConv2d = {1, {
    {0, "padding", kEnumFromOne},
    {1, "stride_w", kInt},
    {2, "stride_h", kInt},
    {3, "fused_activation_function", kEnum},
    {4, "dilation_w_factor", kInt, 1},
    {5, "dilation_h_factor", kInt, 1},
    {6, "quantized_bias_type", kType}}};
inline constexpr OptionTable kDepthwiseConv2d = {2, {
    {0, "padding", kEnumFromOne},
    {1, "stride_w", kInt},
    {2, "stride_h", kInt},
    {3, "depth_multiplier", kInt},
    {4, "fused_activation_function", kEnum},
    {5, "dilation_w_factor", kInt, 1},
    {6, "dilation_h_factor", kInt, 1}}};
inline constexpr OptionTable kConcatEmbeddings = {3, {
    {0, "num_channels", kFileOnly},
    {1, "num_columns_per_channel", kFileOnly},
    {2, "embedding_dim_per_channel", kFileOnly}}};
inline constexpr OptionTable kLshProjection = {4, {{0, "type", kEnum}}};
inline constexpr OptionTable kPool2d = {5, {
    {0, "padding", kEnumFromOne},
    {1, "stride_w", kInt},
    {2, "stride_h", kInt},
    {3, "filter_width", kInt},
    {4, "filter_height", kInt},
    {5, "fused_activation_function", kEnum}}};
inline constexpr OptionTable kSvdf = {6, {
    {0, "rank", kInt},
    {1, "fused_activation_function", kEnum},
    {2, "asymmetric_quantize_inputs", kBool}}};
inline constexpr OptionTable kRnn = {7, {
    {0, "fused_activation_function", kEnum},
    {1, "asymmetric_quantize_inputs", kBool}}};
inline constexpr OptionTable kFullyConnected = {8, {
    {0, "fused_activation_function", kEnum},
    {1, "weights_format", kEnum},
    {2, "keep_num_dims", kBool},
    {3, "asymmetric_quantize_inputs", kBool},
    {4, "quantized_bias_type", kType},
    {5, "quant_spec", kFileOnly}}};
inline constexpr OptionTable kSoftmax = {9, {{0, "beta", kFloat}}};
inline constexpr OptionTable kConcatenation = {10, {
    {0, "axis", kInt},
    {1, "fused_activation_function", kEnum}}};
inline constexpr OptionTable kAdd = {11, {
    {0, "fused_activation_function", kEnum},
    {1, "pot_scale_int16", kBool, 1}}};
inline constexpr OptionTable kL2Norm = {12, {{0, "fused_activation_function", kEnum}}};
inline constexpr OptionTable kLocalResponseNormalization = {13, {
    {0, "radius", kInt},
    {1, "bias", kFloat},
    {2, "alpha", kFloat},
    {3, "beta", kFloat}}};
inline constexpr OptionTable kLstm = {14, {
    {0, "fused_activation_function", kEnum},
    {1, "cell_clip", kFloat},
    {2, "proj_clip", kFloat},
    {3, "kernel_type", kEnum},
    {4, "asymmetric_quantize_inputs", kBool}}};
inline constexpr OptionTable kResizeBilinear = {15, {
    {2, "align_corners", kBool},
    {3, "half_pixel_centers", kBool}}};
inline constexpr OptionTable kCall = {16, {{0, "subgraph", kFileOnly}}};
inline constexpr OptionTable kReshape = {17, {{0, "new_shape", kDims}}};
inline constexpr OptionTable kSkipGram = {18, {
    {0, "ngram_size", kInt},
    {1, "max_skip_size", kInt},
    {2, "include_all_ngrams", kBool}}};
inline constexpr OptionTable kSpaceToDepth = {19, {{0, "block_size", kInt}}};
inline constexpr OptionTable kEmbeddingLookupSparse = {20, {{0, "combiner", kEnum}}};
inline constexpr OptionTable kMul = {21, {{0, "fused_activation_function", kEnum}}};
inline constexpr OptionTable kGather = {23, {
    {0, "axis", kInt},
    {1, "batch_dims", kInt}}};
inline constexpr OptionTable kReducer = {27, {{0, "keep_dims", kBool}}};
inline constexpr OptionTable kSub = {28, {
    {0, "fused_activation_function", kEnum},
    {1, "pot_scale_int16", kBool, 1}}};
inline constexpr OptionTable kDiv = {29, {{0, "fused_activation_function", kEnum}}};
inline constexpr OptionTable kSqueeze = {30, {{0, "squeeze_dims", kDims}}};
inline constexpr OptionTable kSequenceRnn = {31, {
    {0, "time_major", kBool},
    {1, "fused_activation_function", kEnum},
    {2, "asymmetric_quantize_inputs", kBool}}};
inline constexpr OptionTable kStridedSlice = {32, {
    {0, "begin_mask", kInt},
    {1, "end_mask", kInt},
    {2, "ellipsis_mask", kInt},
    {3, "new_axis_mask", kInt},
    {4, "shrink_axis_mask", kInt},
    {5, "offset", kBool}}};
inline constexpr OptionTable kSplit = {35, {{0, "num_splits", kInt}}};
inline constexpr OptionTable kCast = {37, {
    {0, "in_data_type", kType},
    {1, "out_data_type", kType}}};
inline constexpr OptionTable kArgMax = {40, {{0, "output_type", kType}}};
inline constexpr OptionTable kTransposeConv = {49, {
    {0, "padding", kEnumFromOne},
    {1, "stride_w", kInt},
    {2, "stride_h", kInt},
    {3, "fused_activation_function", kEnum},
    {4, "quantized_bias_type", kType}}};
inline constexpr OptionTable kSparseToDense = {50, {{0, "validate_indices", kBool}}};
inline constexpr OptionTable kShape = {55, {{0, "out_type", kType}}};
inline constexpr OptionTable kArgMin = {57, {{0, "output_type", kType}}};
inline constexpr OptionTable kFakeQuant = {58, {
    {0, "min", kFloat},
    {1, "max", kFloat},
    {2, "num_bits", kInt},
    {3, "narrow_range", kBool}}};
inline constexpr OptionTable kPack = {59, {
    {0, "values_count", kInt},
    {1, "axis", kInt}}};
inline constexpr OptionTable kOneHot = {61, {{0, "axis", kInt}}};
inline constexpr OptionTable kUnpack = {64, {
    {0, "num", kInt},
    {1, "axis", kInt}}};
inline constexpr OptionTable kBidirectionalSequenceLstm = {69, {
    {0, "fused_activation_function", kEnum},
    {1, "cell_clip", kFloat},
    {2, "proj_clip", kFloat},
    {3, "merge_outputs", kBool},
    {4, "time_major", kBool, 1},
    {5, "asymmetric_quantize_inputs", kBool}}};
inline constexpr OptionTable kBidirectionalSequenceRnn = {70, {
    {0, "time_major", kBool},
    {1, "fused_activation_function", kEnum},
    {2, "merge_outputs", kBool},
    {3, "asymmetric_quantize_inputs", kBool}}};
inline constexpr OptionTable kUnidirectionalSequenceLstm = {71, {
    {0, "fused_activation_function", kEnum},
    {1, "cell_clip", kFloat},
    {2, "proj_clip", kFloat},
    {3, "time_major", kBool},
    {4, "asymmetric_quantize_inputs", kBool},
    {5, "diagonal_recurrent_tensors", kBool}}};
inline constexpr OptionTable kResizeNearestNeighbor = {74, {
    {0, "align_corners", kBool},
    {1, "half_pixel_centers", kBool}}};
inline constexpr OptionTable kLeakyRelu = {75, {{0, "alpha", kFloat}}};
inline constexpr OptionTable kMirrorPad = {77, {{0, "mode", kEnumFromOne}}};
inline constexpr OptionTable kSplitV = {79, {{0, "num_splits", kInt}}};
inline constexpr OptionTable kUnique = {80, {
    {0, "idx_out_type", kType, static_cast<uint8_t>(Type::kInt32)}}};
inline constexpr OptionTable kReverseSequence = {87, {
    {0, "seq_dim", kInt},
    {1, "batch_dim", kInt}}};
inline constexpr OptionTable kIf = {92, {
    {0, "then_subgraph_index", kFileOnly},
    {1, "else_subgraph_index", kFileOnly}}};
inline constexpr OptionTable kWhile = {93, {
    {0, "cond_subgraph_index", kFileOnly},
    {1, "body_subgraph_index", kFileOnly}}};
inline constexpr OptionTable kDepthToSpace = {94, {{0, "block_size", kInt}}};
inline constexpr OptionTable kBatchMatMul = {101, {
    {0, "adj_x", kBool},
    {1, "adj_y", kBool},
    {2, "asymmetric_quantize_inputs", kBool}}};
inline constexpr OptionTable kCumsum = {102, {
    {0, "exclusive", kBool},
    {1, "reverse", kBool}}};
inline constexpr OptionTable kCallOnce = {103, {{0, "init_subgraph_index", kFileOnly}}};
inline constexpr OptionTable kConv3d = {106, {
    {0, "padding", kEnumFromOne},
    {2, "stride_w", kInt},
    {3, "stride_h", kInt},
    {1, "stride_d", kInt},
    {6, "dilation_w_factor", kInt, 1},
    {7, "dilation_h_factor", kInt, 1},
    {5, "dilation_d_factor", kInt, 1},
    {4, "fused_activation_function", kEnum}}};
inline constexpr OptionTable kHashtable = {107, {
    {0, "table_id", kFileOnly},
    {1, "key_dtype", kFileOnly},
    {2, "value_dtype", kFileOnly}}};
inline constexpr OptionTable kVarHandle = {111, {
    {0, "container", kFileOnly},
    {1, "shared_name", kFileOnly}}};
inline constexpr OptionTable kRandom = {114, {
    {0, "seed", kLong},
    {1, "seed2", kLong}}};
inline constexpr OptionTable kBucketize = {115, {{0, "boundaries", kFloats}}};
inline constexpr OptionTable kGelu = {116, {{0, "approximate", kBool}}};
inline constexpr OptionTable kStablehloScatter = {OptionTable::kSecondUnion + 7, {
    {0, "indices_are_sorted", kFileOnly},
    {1, "update_window_dims", kFileOnly},
    {2, "inserted_window_dims", kFileOnly},
    {3, "scatter_dims_to_operand_dims", kFileOnly},
    {4, "index_vector_dim", kFileOnly},
    {5, "unique_indices", kFileOnly},
    {6, "update_computation_subgraph_index", kFileOnly}}};
inline constexpr OptionTable kStablehloPad = {OptionTable::kSecondUnion + 10, {
    {0, "edge_padding_low", kFileOnly},
    {1, "edge_padding_high", kFileOnly},
    {2, "interior_padding", kFileOnly}}};
inline constexpr OptionTable kStablehloReduceWindow = {OptionTable::kSecondUnion + 13, {
    {0, "window_dimensions", kFileOnly},
    {1, "window_strides", kFileOnly},
    {2, "base_dilations", kFileOnly},
    {3, "window_dilations", kFileOnly},
    {4, "padding", kFileOnly},
    {5, "body_subgraph_index", kFileOnly}}};
inline constexpr OptionTable kStablehloGather = {OptionTable::kSecondUnion + 16, {
    {0, "offset_dims", kFileOnly},
    {1, "collapsed_slice_dims", kFileOnly},
    {2, "start_index_map", kFileOnly},
    {3, "index_vector_dim", kFileOnly},
    {4, "slice_sizes", kFileOnly},
    {5, "indices_are_sorted", kFileOnly}}};
inline constexpr OptionTable kStableHloComposite = {OptionTable::kSecondUnion + 21, {
    {0, "name", kFileOnly},
    {1, "decomposition_subgraph_index", kFileOnly},
    {2, "composite_attributes", kFileOnly},
    {3, "composite_attributes_format", kFileOnly},
    {4, "version", kFileOnly}}};
// clang-format on
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

inline constexpr const OptionTable* kAll[] = {&kConv2d,
                                              &kDepthwiseConv2d,
                                              &kConcatEmbeddings,
                                              &kLshProjection,
                                              &kPool2d,
                                              &kSvdf,
                                              &kRnn,
                                              &kFullyConnected,
                                              &kSoftmax,
                                              &kConcatenation,
                                              &kAdd,
                                              &kL2Norm,
                                              &kLocalResponseNormalization,
                                              &kLstm,
                                              &kResizeBilinear,
                                              &kCall,
                                              &kReshape,
                                              &kSkipGram,
                                              &kSpaceToDepth,
                                              &kEmbeddingLookupSparse,
                                              &kMul,
                                              &kGather,
                                              &kReducer,
                                              &kSub,
                                              &kDiv,
                                              &kSqueeze,
                                              &kSequenceRnn,
                                              &kStridedSlice,
                                              &kSplit,
                                              &kCast,
                                              &kArgMax,
                                              &kTransposeConv,
                                              &kSparseToDense,
                                              &kShape,
                                              &kArgMin,
                                              &kFakeQuant,
                                              &kPack,
                                              &kOneHot,
                                              &kUnpack,
                                              &kBidirectionalSequenceLstm,
                                              &kBidirectionalSequenceRnn,
                                              &kUnidirectionalSequenceLstm,
                                              &kResizeNearestNeighbor,
                                              &kLeakyRelu,
                                              &kMirrorPad,
                                              &kSplitV,
                                              &kUnique,
                                              &kReverseSequence,
                                              &kIf,
                                              &kWhile,
                                              &kDepthToSpace,
                                              &kBatchMatMul,
                                              &kCumsum,
                                              &kCallOnce,
                                              &kConv3d,
                                              &kHashtable,
                                              &kVarHandle,
                                              &kRandom,
                                              &kBucketize,
                                              &kGelu,
                                              &kStablehloScatter,
                                              &kStablehloPad,
                                              &kStablehloReduceWindow,
                                              &kStablehloGather,
                                              &kStableHloComposite};

}  // namespace option_tables
}  // namespace midge
