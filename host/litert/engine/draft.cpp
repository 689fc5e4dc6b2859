#include "litert/engine/draft.h"

#include <algorithm>
#include <utility>

#include "litert/engine/kernels.h"
#include "litert/engine/write_options.h"
#include "midge/model/builtin.h"
#include "session/plugin/builtin_data.h"

namespace midge::litert {
namespace {

namespace abi = host::abi;

bool is_midges(const Draft::Node& node) { return own_kernels_in(node.registration).has_value(); }

void write_ints(FlatWriter& out, size_t link, const TfLiteIntArray* values) {
  out.vector(link, values->data, values->size);
}

// A program's own kernel becomes a custom operator with a name that is only its node's.
void write_code(FlatWriter& out, size_t link, const Draft::Node& node, size_t index) {
  enum Field { kCustomName = 1, kVersion, kCode };
  const int32_t code = is_midges(node) ? node.registration.builtin_code : OperatorId::kCustom;
  const auto places = out.table(link, {{kCustomName, 0}, {kVersion, 1}, {kCode, code}});
  std::string name = node.custom_name;
  if (!is_midges(node)) name += "@" + std::to_string(index);
  out.vector(places.at(kCustomName), name.data(), name.size());
}

void write_node(FlatWriter& out, size_t link, const Draft::Node& node, size_t index) {
  enum Field { kCode, kInputs, kOutputs, kOptionsType, kOptions, kCustomOptions };
  const OptionTable* options =
      is_midges(node) && node.builtin_data
          ? host::option_table_of(operator_name(node.registration.builtin_code))
          : nullptr;
  FlatWriter::Fields fields = {{kCode, index}, {kInputs, 0}, {kOutputs, 0}, {kCustomOptions, 0}};
  if (options != nullptr) fields.insert({{kOptionsType, options->number}, {kOptions, 0}});
  const auto places = out.table(link, fields);
  write_ints(out, places.at(kInputs), node.inputs.get());
  write_ints(out, places.at(kOutputs), node.outputs.get());
  out.vector(places.at(kCustomOptions), node.custom_options.data(), node.custom_options.size());
  if (options != nullptr)
    write_options(out, places.at(kOptions), *options, node.builtin_data.get());
}

void write_quantization(FlatWriter& out, size_t link, const TfLiteAffineQuantization& affine) {
  enum Field { kScales = 2, kZeroPoints, kAxis = 6 };
  const auto places =
      out.table(link, {{kScales, 0}, {kZeroPoints, 0}, {kAxis, affine.quantized_dimension}});
  out.vector(places.at(kScales), affine.scale->data, affine.scale->size);
  const Span<const int> given = abi::values_of(affine.zero_point);
  const std::vector<int64_t> zero_points(given.begin(), given.end());
  out.vector(places.at(kZeroPoints), zero_points.data(), zero_points.size());
}

// Buffer 0 is by convention empty, so each tensor has the one after its own index.
void write_tensor(FlatWriter& out, size_t link, const TfLiteTensor& tensor, size_t index) {
  enum Field { kShape, kType, kBuffer, kName, kQuantization, kIsVariable };
  FlatWriter::Fields fields = {{kShape, 0},
                               {kType, static_cast<uint8_t>(host::file_type(tensor.type))},
                               {kBuffer, index + 1},
                               {kName, 0},
                               {kIsVariable, tensor.is_variable}};
  const auto* affine = static_cast<const TfLiteAffineQuantization*>(tensor.quantization.params);
  const bool is_quantized = tensor.quantization.type == kTfLiteAffineQuantization &&
                            affine != nullptr && affine->scale != nullptr &&
                            affine->zero_point != nullptr;
  if (is_quantized) fields[kQuantization] = 0;
  const auto places = out.table(link, fields);
  write_ints(out, places.at(kShape), tensor.dims);
  const std::string_view name = tensor.name != nullptr ? tensor.name : "";
  out.vector(places.at(kName), name.data(), name.size());
  if (is_quantized) write_quantization(out, places.at(kQuantization), *affine);
}

}  // namespace

int Draft::add(Node node) {
  for (const int index : abi::values_of(node.inputs.get())) {
    if (index != kTfLiteOptionalTensor) graph_.existing(index);
  }
  for (const int index : abi::values_of(node.outputs.get())) graph_.existing(index);
  Node& kept = nodes_.emplace_back(std::move(node));
  if (const char*& name = kept.registration.custom_name; name != nullptr)
    name = kept.custom_name.assign(name).c_str();
  TfLiteNode shown = {};
  shown.inputs = kept.inputs.get();
  shown.outputs = kept.outputs.get();
  shown.intermediates = shown.temporaries = no_tensors_.get();
  shown.builtin_data = kept.builtin_data.get();
  return graph_.add_node({shown, kept.registration});
}

host::Session::SharedModel Draft::write(host::PluginSettings& settings) {
  for (auto& [tensor, values] : sizes_) values = values_of(tensor);
  enum Field { kVersion, kCodes, kSubgraphs, kBuffers = 4 };
  FlatWriter out("TFL3");
  const auto root =
      out.table(0, {{kVersion, Model::kVersion}, {kCodes, 0}, {kSubgraphs, 0}, {kBuffers, 0}});

  const std::vector<size_t> codes = out.links(root.at(kCodes), nodes_.size());
  for (size_t i = 0; i < nodes_.size(); ++i) {
    write_code(out, codes[i], nodes_[i], i);
    if (is_midges(nodes_[i])) continue;
    host::UserKernel& kernel = settings.kernels[static_cast<int32_t>(i)];
    kernel = user_kernel(&nodes_[i].registration);
    kernel.builtin_data = nodes_[i].builtin_data.get();
  }
  write_graph(out, out.links(root.at(kSubgraphs), 1)[0]);

  const std::vector<size_t> buffers = out.links(root.at(kBuffers), 1 + graph_.tensors_size());
  out.table(buffers[0], {});
  for (int index = 0; const TfLiteTensor* tensor = graph_.tensor(index); ++index) {
    const bool is_constant = tensor->allocation_type == kTfLiteMmapRo || sizes_.count(index) != 0;
    const size_t link = out.table(buffers[index + 1], {{0, 0}}).at(0);
    out.vector(link, tensor->data.raw, is_constant ? tensor->bytes : 0);
  }
  return std::make_shared<std::vector<uint8_t>>(out.finish());
}

void Draft::write_graph(FlatWriter& out, size_t link) const {
  enum Field { kTensors, kInputs, kOutputs, kNodes };
  const auto places = out.table(link, {{kTensors, 0}, {kInputs, 0}, {kOutputs, 0}, {kNodes, 0}});
  const std::vector<size_t> tensors = out.links(places.at(kTensors), graph_.tensors_size());
  for (size_t i = 0; i < tensors.size(); ++i)
    write_tensor(out, tensors[i], *graph_.tensor(static_cast<int>(i)), i);

  std::vector<int> inputs;
  for (const int index : graph_.inputs()) {
    if (sizes_.count(index) == 0) inputs.push_back(index);
  }
  out.vector(places.at(kInputs), inputs.data(), inputs.size());
  out.vector(places.at(kOutputs), graph_.outputs().data(), graph_.outputs().size());
  const std::vector<size_t> nodes = out.links(places.at(kNodes), nodes_.size());
  for (size_t i = 0; i < nodes.size(); ++i) write_node(out, nodes[i], nodes_[i], i);
}

bool Draft::take_as_size(int tensor) {
  const std::vector<int>& inputs = graph_.inputs();
  return std::find(inputs.begin(), inputs.end(), tensor) != inputs.end() &&
         sizes_.try_emplace(tensor).second;
}

bool Draft::has_new_sizes() const {
  return std::any_of(sizes_.begin(), sizes_.end(),
                     [this](const auto& size) { return size.second != values_of(size.first); });
}

std::string Draft::values_of(int tensor) const {
  const TfLiteTensor& input = *graph_.tensor(tensor);
  return {input.data.raw, input.data.raw + input.bytes};
}

}  // namespace midge::litert
