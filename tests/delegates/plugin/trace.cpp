// Writes down what the host shows, a fact to a line, so that two hosts can be compared.
#include <cstdio>
#include <cstring>

#include "plugin.h"

namespace test_plugin {
namespace {

// The size of each builtin's struct, by its number, without the padding at its end or a pointer.
const std::map<int, size_t>& option_sizes() {
  static const std::map<int, size_t> kSizes = {
      {0, 5},   {1, 24},   {2, 8},   {3, 28},  {4, 28},  {5, 4},   {9, 16},  {11, 4},  {12, 24},
      {13, 16}, {16, 17},  {17, 24}, {18, 4},  {22, 36}, {23, 2},  {24, 5},  {25, 4},  {26, 4},
      {27, 9},  {35, 9},   {36, 8},  {40, 1},  {41, 5},  {42, 4},  {43, 36}, {44, 15}, {45, 21},
      {46, 10}, {49, 4},   {52, 15}, {53, 8},  {56, 4},  {67, 20}, {68, 1},  {74, 1},  {77, 4},
      {79, 4},  {80, 13},  {81, 1},  {82, 1},  {83, 8},  {85, 4},  {88, 8},  {89, 1},  {91, 1},
      {97, 2},  {98, 4},   {100, 4}, {102, 4}, {103, 4}, {112, 8}, {126, 3}, {128, 2}, {132, 32},
      {140, 1}, {141, 32}, {147, 4}, {150, 1}};
  return kSizes;
}

template <class Values>
std::string listed(const Values& values) {
  std::string text = " [";
  for (const auto value : values) text += std::to_string(value) + " ";
  return text + "]";
}

std::string hex(const void* data, size_t size) {
  std::string text = " ";
  for (size_t i = 0; i < size; ++i) {
    const uint8_t byte = static_cast<const uint8_t*>(data)[i];
    text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  return text;
}

std::string describe(const Layer& layer) {
  const TfLiteNode& node = layer.node;
  const TfLiteRegistration& kind = layer.registration;
  std::string text =
      kind.custom_name != nullptr ? kind.custom_name : std::to_string(kind.builtin_code);
  text += " v" + std::to_string(kind.version) + listed(abi::values_of(node.inputs)) +
          listed(abi::values_of(node.outputs)) + listed(abi::values_of(node.intermediates)) +
          hex(node.custom_initial_data, node.custom_initial_data_size);
  if (node.builtin_data == nullptr) return text;
  const auto size = option_sizes().find(kind.builtin_code);
  return text + (size != option_sizes().end() ? hex(node.builtin_data, size->second) : " options");
}

std::string describe(const TfLiteTensor& tensor) {
  std::string text = std::string(tensor.name) + " type " +
                     std::to_string(static_cast<int>(tensor.type)) + hex(&tensor.params, 8) +
                     " handle " + std::to_string(tensor.buffer_handle);
  if (tensor.type == kTfLiteInt64 && reinterpret_cast<uintptr_t>(tensor.data.data) % 8 != 0)
    text += " misaligned";
  if (tensor.is_variable)
    text += " variable " + std::to_string(static_cast<int>(tensor.allocation_type));
  if (tensor.quantization.type == kTfLiteAffineQuantization) {
    const auto& affine = *static_cast<TfLiteAffineQuantization*>(tensor.quantization.params);
    text += hex(affine.scale->data, affine.scale->size * sizeof(float)) +
            listed(abi::values_of(affine.zero_point)) + " axis " +
            std::to_string(affine.quantized_dimension);
  }
  if (tensor.dims_signature != nullptr && tensor.dims_signature->size > 0)
    text += listed(abi::values_of(tensor.dims_signature));
  if (tensor.allocation_type == kTfLiteMmapRo && tensor.bytes > 0)
    text += hex(tensor.data.data, tensor.bytes);
  return text;
}

}  // namespace

void trace(const Plugin& plugin, const std::string& line) {
  const auto path = plugin.options.find("trace");
  if (path == plugin.options.end()) return;
  FILE* file = std::fopen(path->second.c_str(), "a");
  std::fprintf(file, "%s\n", line.c_str());
  std::fclose(file);
}

void trace_graph(const Plugin& plugin, TfLiteContext* context) {
  if (plugin.options.count("trace") == 0) return;
  for (const int index : execution_plan(context)) {
    const Layer layer = layer_at(context, index);
    trace(plugin, "node " + std::to_string(index) + " " + describe(layer));
    for (const TfLiteIntArray* side : {layer.node.inputs, layer.node.outputs}) {
      for (const int operand : abi::values_of(side)) {
        if (operand < 0) continue;
        const TfLiteTensor& tensor = context->tensors[operand];
        trace(plugin, "tensor " + describe(tensor));
        trace(plugin,
              "shape " + std::to_string(tensor.bytes) + listed(abi::values_of(tensor.dims)));
      }
    }
  }
  const char* note = nullptr;
  size_t size = 0;
  if (context->GetModelMetadata(context, "note", &note, &size) == kTfLiteOk)
    trace(plugin, "metadata " + std::string(note, size));
}

void trace_plan(const Plugin& plugin, TfLiteContext* context) {
  trace(plugin, "plan" + listed(execution_plan(context)));
}

void trace_partition(const Plugin& plugin, const char* kind, const TfLiteDelegateParams& params) {
  trace(plugin, kind + listed(abi::values_of(params.nodes_to_replace)) +
                    listed(abi::values_of(params.input_tensors)) +
                    listed(abi::values_of(params.output_tensors)));
}

}  // namespace test_plugin
