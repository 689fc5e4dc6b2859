// How much of the .tflite schema midge knows. The schema grows by fields at the end of a table, and
// a new one may change what the others mean. So a load refuses a field past those counted here.
// docs/file-format.md says what midge does with each known field.
#pragma once

#include <stdint.h>

namespace midge {

enum class SchemaTable : uint8_t {
  kModel,
  kOperatorCode,
  kSubGraph,
  kSignatureDef,
  kTensor,
  kBuffer,
  kQuantizationParameters,
  kBlockwiseQuantization,
  kSparsityParameters,
  kDimensionMetadata,
  kOperator,
  kOptions,  // Any of those in option_tables.h.
};

struct alignas(2) KnownFields {
  SchemaTable table;
  uint8_t count;  // A union counts as two.
};

// Each comment names the last field that is known.
namespace known_fields {
constexpr KnownFields kModel = {SchemaTable::kModel, 10};               // external_buffers
constexpr KnownFields kOperatorCode = {SchemaTable::kOperatorCode, 4};  // builtin_code
constexpr KnownFields kSubGraph = {SchemaTable::kSubGraph, 6};          // debug_metadata_index
constexpr KnownFields kSignature = {SchemaTable::kSignatureDef, 5};     // subgraph_index
constexpr KnownFields kTensor = {SchemaTable::kTensor, 11};             // external_buffer
constexpr KnownFields kBuffer = {SchemaTable::kBuffer, 3};              // size
constexpr KnownFields kQuantization = {SchemaTable::kQuantizationParameters,
                                       7};                                    // quantized_dimension
constexpr KnownFields kBlockwise = {SchemaTable::kBlockwiseQuantization, 4};  // block_shape
constexpr KnownFields kSparsity = {SchemaTable::kSparsityParameters, 3};      // dim_metadata
constexpr KnownFields kDimension = {SchemaTable::kDimensionMetadata, 6};      // array_indices
constexpr KnownFields kOperator = {SchemaTable::kOperator, 14};  // debug_metadata_index
}  // namespace known_fields

}  // namespace midge
