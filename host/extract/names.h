// The names of extracted files, arrays and macros, and how each file starts.
#pragma once

#include <string>
#include <string_view>

#include "extract/network.h"

namespace midge::host {

class Names {
 public:
  // `model` may be any text: it is made into a C identifier.
  Names(std::string_view model, bool prefix_macros);

  const std::string& model() const { return model_; }
  // "kws_input" for "input".
  std::string array(const std::string& stem) const { return model_ + "_" + stem; }
  // "CONV_2D_1_", or "KWS_CONV_2D_1_".
  std::string macro_prefix(const ExtractedLayer& layer) const;
  // Two lines of comment.
  std::string banner() const;

  // "layer_1_conv_2d"
  static std::string stem(const ExtractedLayer& layer);
  // "input", then "input_1".
  static std::string input_stem(size_t index) { return numbered("input", index); }
  static std::string output_stem(size_t index) { return numbered("output_ref", index); }

 private:
  static std::string numbered(const std::string& stem, size_t index);

  std::string model_;
  bool prefix_macros_;
};

// The type of the C array that holds such a tensor. Half floats are their bits.
Type array_type(Type type);

}  // namespace midge::host
