#include "extract/layer_reader.h"

namespace midge::host {

Array values_of(const Tensor& tensor) {
  const auto* bytes = static_cast<const uint8_t*>(tensor.raw());
  Array array = {tensor.type(), {}, {bytes, bytes + (bytes != nullptr ? tensor.bytes() : 0)}};
  for (int axis = 0; axis < tensor.rank(); ++axis) array.dims.push_back(tensor.dim(axis));
  if (tensor.is_bounded()) {
    array.dims[0] = tensor.rows();
    array.bytes.resize(array.count() * element_bytes(array.type));
  }
  return array;
}

LayerReader::LayerReader(const Program& program, const ProgramLayer& layer, const ProgramStep* step,
                         const Interpreter& finished)
    : program_(program), layer_(layer), step_(step), finished_(finished) {
  result_.index = layer.position.index;
  result_.name = layer.name;
  result_.output = {"output", output().type, output().index, output().bytes};
  result_.expected = values_of(finished.tensor(output().index));
  require(output().bytes > 0, "its output is empty");
}

ProgramTensor LayerReader::input(size_t position) const {
  return position < layer_.inputs.size() ? layer_.inputs[position] : ProgramTensor();
}

const ProgramStep& LayerReader::step() const {
  require(step_ != nullptr, "it computes nothing");
  return *step_;
}

Array LayerReader::constant(size_t position, const std::string& name) const {
  const ProgramTensor tensor = input(position);
  Array values = values_of(finished_.tensor(tensor.index));
  require(tensor.is_constant && !values.bytes.empty(), "its " + name + " must be constant");
  return values;
}

Type LayerReader::add_input(size_t position, const std::string& name) {
  const ProgramTensor tensor = input(position);
  require(tensor.type == Type::kInt8 || tensor.type == Type::kInt16,
          "its " + name + " is " + type_name(tensor.type) + ", not int8 or int16");
  require(tensor.bytes > 0, "its " + name + " is empty");
  result_.inputs.push_back({name, tensor.type, tensor.index, tensor.bytes, tensor.is_constant});
  if (tensor.is_constant) add_array(name, constant(position, name));
  return tensor.type;
}

void LayerReader::add_state(size_t position) {
  const ProgramTensor tensor = input(position);
  result_.states.push_back({"state", tensor.type, tensor.index, tensor.bytes});
}

void LayerReader::add_bias(size_t position, Type type, int32_t count) {
  Array bias = Array::zeros(type, {count});
  if (input(position).index >= 0) {
    const Array stored = constant(position, "bias");
    if (stored.type == type) return add_array("bias", stored);
    for (int32_t i = 0; i < count; ++i) bias.set_component(i, stored.component(i));
  }
  add_array("bias", std::move(bias));
}

void LayerReader::define(std::initializer_list<std::pair<std::string, int64_t>> macros) {
  result_.macros.insert(result_.macros.end(), macros);
}

void LayerReader::define_window(const Window& window, int32_t in_channels, int32_t out_channels) {
  define({{"OUT_CH", out_channels},
          {"IN_CH", in_channels},
          {"INPUT_W", window.x.input},
          {"INPUT_H", window.y.input},
          {"INPUT_SIZE", window.x.input * window.y.input * in_channels},
          {"INPUT_BATCHES", window.batches}});
  const auto define_pair = [&](const std::string& name, int32_t WindowAxis::*field) {
    const int32_t x = window.x.*field;
    const int32_t y = window.y.*field;
    define({{name + "_X", x}, {name + "_Y", y}, {name + "_W", x}, {name + "_H", y}});
  };
  define_pair("FILTER", &WindowAxis::kernel);
  define_pair("STRIDE", &WindowAxis::stride);
  define_pair("PAD", &WindowAxis::padding);
  define_pair("DILATION", &WindowAxis::dilation);
}

void LayerReader::define_activation(int32_t min, int32_t max) {
  define({{"OUT_ACTIVATION_MIN", min}, {"OUT_ACTIVATION_MAX", max}});
}

ExtractedLayer LayerReader::finish(Routine routine) {
  define({{"DST_SIZE", output().bytes / element_bytes(output().type)}});
  result_.routine = routine;
  return std::move(result_);
}

}  // namespace midge::host
