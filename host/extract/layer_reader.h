// What the readers of each operator share.
#pragma once

#include <initializer_list>
#include <stdexcept>

#include "extract/network.h"
#include "midge/kernels/core/window.h"
#include "program/program.h"

namespace midge::host {

// Why a layer cannot be extracted, as the end of a sentence.
class Unextractable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const std::string& otherwise) {
  if (!condition) throw Unextractable(otherwise);
}

// A copy of a tensor's present values.
Array values_of(const Tensor& tensor);

// Builds one ExtractedLayer from what the operator's prepare made. Any call may throw
// Unextractable.
class LayerReader {
 public:
  // `step` is null if the layer has none. `finished` has run the same model, and has kept every
  // tensor.
  LayerReader(const Program& program, const ProgramLayer& layer, const ProgramStep* step,
              const Interpreter& finished);

  const Program& program() const { return program_; }
  // One that the operator does not have has an index of -1.
  ProgramTensor input(size_t position) const;
  const ProgramTensor& output() const { return layer_.outputs[0]; }
  // The step that computes the output.
  const ProgramStep& step() const;
  Array constant(size_t position, const std::string& name) const;

  // Returns its type, which is int8 or int16.
  Type add_input(size_t position, const std::string& name = "input");
  void add_state(size_t position);
  void add_array(const std::string& name, Array values) {
    result_.arrays[name] = std::move(values);
  }
  // As `type`, and as zeros if the layer has none, so that every step can pass it.
  void add_bias(size_t position, Type type, int32_t count);
  void define(std::initializer_list<std::pair<std::string, int64_t>> macros);
  // The macros that convolutions, pools and dense layers have in common, but for the output's size.
  void define_window(const Window& window, int32_t in_channels, int32_t out_channels);
  void define_activation(int32_t min, int32_t max);

  ExtractedLayer finish(Routine routine);

 private:
  const Program& program_;
  const ProgramLayer& layer_;
  const ProgramStep* step_;
  const Interpreter& finished_;
  ExtractedLayer result_;
};

// In weighted_layers.cpp.
ExtractedLayer read_conv(LayerReader& reader);
ExtractedLayer read_depthwise(LayerReader& reader);
ExtractedLayer read_dense(LayerReader& reader);
ExtractedLayer read_transpose_conv(LayerReader& reader);
ExtractedLayer read_svdf(LayerReader& reader);

// In weightless_layers.cpp.
ExtractedLayer read_average_pool(LayerReader& reader);
ExtractedLayer read_max_pool(LayerReader& reader);
ExtractedLayer read_softmax(LayerReader& reader);
ExtractedLayer read_add(LayerReader& reader);
ExtractedLayer read_multiply(LayerReader& reader);
ExtractedLayer read_pad(LayerReader& reader);
ExtractedLayer read_transpose(LayerReader& reader);

}  // namespace midge::host
