// What TfLiteNode::builtin_data points to, for a kernel of your own that replaces a builtin one.
#pragma once

#include "tensorflow/lite/core/c/common.h"

enum TfLitePadding : int { kTfLitePaddingUnknown, kTfLitePaddingSame, kTfLitePaddingValid };

enum TfLiteMirrorPaddingMode : int {
  kTfLiteMirrorPaddingUnknown,
  kTfLiteMirrorPaddingReflect,
  kTfLiteMirrorPaddingSymmetric,
};

enum TfLiteFusedActivation : int {
  kTfLiteActNone,
  kTfLiteActRelu,
  kTfLiteActReluN1To1,
  kTfLiteActRelu6,
  kTfLiteActTanh,
  kTfLiteActSignBit,
  kTfLiteActSigmoid,
};

enum TfLiteFullyConnectedWeightsFormat : int {
  kTfLiteFullyConnectedWeightsFormatDefault,
  kTfLiteFullyConnectedWeightsFormatShuffled4x16Int8,
};

// The members' order matters: they are filled in turn, as midge/model/option_tables.h lists them.
struct TfLiteConvParams {
  TfLitePadding padding;
  int stride_width, stride_height;
  TfLiteFusedActivation activation;
  int dilation_width_factor, dilation_height_factor;
  TfLiteType quantized_bias_type;
};

struct TfLiteDepthwiseConvParams {
  TfLitePadding padding;
  int stride_width, stride_height, depth_multiplier;
  TfLiteFusedActivation activation;
  int dilation_width_factor, dilation_height_factor;
};

struct TfLiteTransposeConvParams {
  TfLitePadding padding;
  int stride_width, stride_height;
  TfLiteFusedActivation activation;
  TfLiteType quantized_bias_type;
};

struct TfLitePaddingValues {
  int width, height, width_offset, height_offset;
};

struct TfLitePoolParams {
  TfLitePadding padding;
  int stride_width, stride_height, filter_width, filter_height;
  TfLiteFusedActivation activation;
  struct {
    TfLitePaddingValues padding;
  } computed;  // Zeros, for the kernel to fill.
};

struct TfLiteFullyConnectedParams {
  TfLiteFusedActivation activation;
  TfLiteFullyConnectedWeightsFormat weights_format;
  bool keep_num_dims, asymmetric_quantize_inputs;
  TfLiteType quantized_bias_type;
};

struct TfLiteSVDFParams {
  int rank;
  TfLiteFusedActivation activation;
  bool asymmetric_quantize_inputs;
};

struct TfLiteUnidirectionalSequenceLSTMParams {
  TfLiteFusedActivation activation;
  float cell_clip, proj_clip;
  bool time_major, asymmetric_quantize_inputs, diagonal_recurrent_tensors;
};

struct TfLiteConv3DParams {
  TfLitePadding padding;
  int stride_width, stride_height, stride_depth;
  int dilation_width_factor, dilation_height_factor, dilation_depth_factor;
  TfLiteFusedActivation activation;
};

enum TfLiteLSTMKernelType : int { kTfLiteLSTMFullKernel, kTfLiteLSTMBasicKernel };

struct TfLiteLSTMParams {
  TfLiteFusedActivation activation;
  float cell_clip, proj_clip;
  TfLiteLSTMKernelType kernel_type;
  bool asymmetric_quantize_inputs;
};

struct TfLiteStridedSliceParams {
  int begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask;
  bool offset;
};

// clang-format off
struct TfLiteAddParams { TfLiteFusedActivation activation; bool pot_scale_int16; };
struct TfLiteArgMaxParams { TfLiteType output_type; };
struct TfLiteArgMinParams { TfLiteType output_type; };
struct TfLiteBatchMatMulParams { bool adj_x, adj_y, asymmetric_quantize_inputs; };
struct TfLiteCastParams { TfLiteType in_data_type, out_data_type; };
struct TfLiteConcatenationParams { int axis; TfLiteFusedActivation activation; };
struct TfLiteCumsumParams { bool exclusive, reverse; };
struct TfLiteDepthToSpaceParams { int block_size; };
struct TfLiteDivParams { TfLiteFusedActivation activation; };
struct TfLiteGatherParams { int axis, batch_dims; };
struct TfLiteGeluParams { bool approximate; };
struct TfLiteL2NormParams { TfLiteFusedActivation activation; };
struct TfLiteLeakyReluParams { float alpha; };
struct TfLiteLocalResponseNormParams { int radius; float bias, alpha, beta; };
struct TfLiteMirrorPaddingParams { TfLiteMirrorPaddingMode mode; };
struct TfLiteMulParams { TfLiteFusedActivation activation; };
struct TfLiteOneHotParams { int axis; };
struct TfLitePackParams { int values_count, axis; };
struct TfLiteReducerParams { bool keep_dims; };
struct TfLiteReshapeParams { int32_t shape[8]; int num_dimensions; };
struct TfLiteResizeBilinearParams { bool align_corners, half_pixel_centers; };
struct TfLiteResizeNearestNeighborParams { bool align_corners, half_pixel_centers; };
struct TfLiteShapeParams { TfLiteType out_type; };
struct TfLiteSoftmaxParams { float beta; };
struct TfLiteSpaceToDepthParams { int block_size; };
struct TfLiteSplitParams { int num_splits; };
struct TfLiteSplitVParams { int num_splits; };
struct TfLiteSqueezeParams { int32_t squeeze_dims[8]; int num_squeeze_dims; };
struct TfLiteSubParams { TfLiteFusedActivation activation; bool pot_scale_int16; };
struct TfLiteUnpackParams { int num, axis; };
// clang-format on
