// The calls of tflite::Interpreter that put a graph together.
#include <algorithm>

#include "litert/engine/engine.h"
#include "litert/engine/kernels.h"
#include "tensorflow/lite/core/interpreter.h"

namespace tflite {
namespace {

namespace abi = midge::host::abi;
using midge::litert::Engine;
using midge::litert::Error;
using midge::litert::Graph;

// Programs leave the parameters of a float tensor unset, so those are not read.
TfLiteQuantization quantization_of(TfLiteType type, const TfLiteQuantizationParams& params) {
  if (type == kTfLiteFloat32 || !(params.scale > 0)) return {};
  auto* affine = static_cast<TfLiteAffineQuantization*>(
      abi::reallocate(nullptr, sizeof(TfLiteAffineQuantization)));
  *affine = {abi::new_array<TfLiteFloatArray>(std::vector<float>{params.scale}),
             abi::new_ints(std::vector<int>{params.zero_point}), 0};
  return {kTfLiteAffineQuantization, affine};
}

// `described` has the type, the name, the quantisation and the memory, and the tensor takes it
// over.
TfLiteStatus describe(Engine& engine, int index, const std::vector<int>& dims,
                      TfLiteTensor described) {
  const TfLiteStatus status = engine.attempt([&] {
    engine.edit();
    Graph& graph = engine.graphs()[0];
    TfLiteTensor& tensor = graph.existing(index);
    TfLiteTensor sized = {};
    sized.type = described.type;
    const char* problem = midge::host::TensorTable::resize(sized, dims);
    described.dims = sized.dims;
    if (problem != nullptr) throw Error("The shape is not possible: " + std::string(problem) + ".");
    if (described.allocation_type == kTfLiteMmapRo &&
        (described.bytes != sized.bytes || (described.data.data == nullptr && sized.bytes != 0))) {
      throw Error("The constant's shape and type need " + std::to_string(sized.bytes) +
                  " bytes. Give it that many.");
    }
    described.bytes = sized.bytes;
    described.buffer_handle = kTfLiteNullBufferHandle;
    const auto* affine = static_cast<TfLiteAffineQuantization*>(described.quantization.params);
    if (described.quantization.type == kTfLiteAffineQuantization && affine != nullptr &&
        affine->scale != nullptr && affine->scale->size == 1 && affine->zero_point != nullptr &&
        affine->zero_point->size == 1)
      described.params = {affine->scale->data[0], affine->zero_point->data[0]};
    std::swap(tensor, described);
    graph.list_variables();
  });
  abi::free_parts(described);
  return status;
}

}  // namespace

TfLiteStatus Interpreter::AddTensors(int count, int* first) {
  return engine_->attempt([&] {
    engine_->edit();
    const int index = Graph::of(*main_).add_tensors(count);
    if (first != nullptr) *first = index;
  });
}

TfLiteStatus Interpreter::SetInputs(std::vector<int> indices) {
  return engine_->attempt([&] {
    if (indices == inputs()) return;
    engine_->edit();
    Graph::of(*main_).set_inputs(std::move(indices));
  });
}

TfLiteStatus Interpreter::SetOutputs(std::vector<int> indices) {
  return engine_->attempt([&] {
    const bool has_others = !std::all_of(indices.begin(), indices.end(), [this](int index) {
      return std::find(outputs().begin(), outputs().end(), index) != outputs().end();
    });
    if (engine_->is_draft()) engine_->edit();
    Graph::of(*main_).set_outputs(std::move(indices));
    // A file's outputs stay what they are, and the program's are among the tensors that are kept.
    if (has_others && !engine_->is_draft()) engine_->keep_every_tensor();
  });
}

TfLiteStatus Interpreter::SetTensorParametersReadWrite(int index, TfLiteType type, const char* name,
                                                       const std::vector<int>& dims,
                                                       TfLiteQuantizationParams params,
                                                       bool is_variable) {
  return SetTensorParametersReadWrite(index, type, name, dims, quantization_of(type, params),
                                      is_variable);
}

TfLiteStatus Interpreter::SetTensorParametersReadWrite(int index, TfLiteType type, const char* name,
                                                       const std::vector<int>& dims,
                                                       TfLiteQuantization quantization,
                                                       bool is_variable) {
  TfLiteTensor described = {};
  described.type = type;
  described.name = name;
  described.quantization = quantization;
  described.is_variable = is_variable;
  described.allocation_type = is_variable ? kTfLiteArenaRwPersistent : kTfLiteArenaRw;
  return describe(*engine_, index, dims, described);
}

TfLiteStatus Interpreter::SetTensorParametersReadOnly(int index, TfLiteType type, const char* name,
                                                      const std::vector<int>& dims,
                                                      TfLiteQuantizationParams params,
                                                      const char* data, size_t bytes,
                                                      const Allocation* /*allocation*/) {
  return SetTensorParametersReadOnly(index, type, name, dims, quantization_of(type, params), data,
                                     bytes);
}

TfLiteStatus Interpreter::SetTensorParametersReadOnly(int index, TfLiteType type, const char* name,
                                                      const std::vector<int>& dims,
                                                      TfLiteQuantization quantization,
                                                      const char* data, size_t bytes,
                                                      const Allocation* /*allocation*/) {
  TfLiteTensor described = {};
  described.type = type;
  described.name = name;
  described.quantization = quantization;
  described.allocation_type = kTfLiteMmapRo;
  described.data.raw_const = data;
  described.bytes = bytes;
  return describe(*engine_, index, dims, described);
}

TfLiteStatus Interpreter::AddNodeWithParameters(const std::vector<int>& inputs,
                                                const std::vector<int>& outputs,
                                                const char* custom_options,
                                                size_t custom_options_size, void* builtin_data,
                                                const TfLiteRegistration* registration,
                                                int* index) {
  midge::litert::Draft::Node node = {};
  node.builtin_data.reset(builtin_data);
  return engine_->attempt([&] {
    if (registration == nullptr)
      throw Error("The node's registration is null. Pass one that the resolver has.");
    node.registration = midge::litert::trusted_copy(registration);
    node.inputs.reset(abi::new_ints(inputs));
    node.outputs.reset(abi::new_ints(outputs));
    if (custom_options != nullptr) node.custom_options.assign(custom_options, custom_options_size);
    const int added = engine_->edit().add(std::move(node));
    if (index != nullptr) *index = added;
  });
}

}  // namespace tflite
