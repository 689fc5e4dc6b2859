#include "extract/headers.h"

#include <fmt/core.h>

#include "compiler/emit/c_text.h"
#include "midge/error.h"

namespace midge::host {
namespace {

std::string array_text(const std::string& name, const Array& array) {
  if (array.bytes.empty()) {
    throw Error(name +
                " would be empty, which C does not allow. Take that tensor out of the model.");
  }
  const Type type = array_type(array.type);
  return fmt::format("{}#include <stdint.h>\n\nstatic const {} {}[{}] = {{\n{}\n}};\n",
                     is_integer(type) ? "" : "#include <math.h>\n", c_type(type), name,
                     array.bytes.size() / element_bytes(type),
                     array_elements(array.bytes.data(), array.bytes.size(), type));
}

std::string config_text(const ExtractedLayer& layer, const Names& names) {
  std::string text;
  for (const auto& [name, value] : layer.macros) {
    text += fmt::format("#define {}{} {}\n", names.macro_prefix(layer), name, value);
  }
  return text;
}

}  // namespace

std::map<std::string, std::string> data_headers(const Network& network, const Names& names,
                                                bool with_layer_outputs) {
  std::map<std::string, std::string> files;
  std::string includes;
  const auto add = [&](const std::string& stem, const std::string& text) {
    files[stem + "_data.h"] = names.banner() + "#pragma once\n" + text;
    includes += fmt::format("#include \"{}_data.h\"\n", stem);
  };
  const auto add_array = [&](const std::string& stem, const Array& array) {
    add(stem, array_text(names.array(stem), array));
  };

  for (size_t i = 0; i < network.inputs.size(); ++i) {
    add_array(Names::input_stem(i), network.inputs[i].values);
  }
  for (const ExtractedLayer& layer : network.layers) {
    const std::string prefix = Names::stem(layer) + "_";
    add(prefix + "config", config_text(layer, names));
    for (const auto& [name, array] : layer.arrays) add_array(prefix + name, array);
    if (with_layer_outputs) add_array(prefix + "output_ref", layer.expected);
  }
  for (size_t i = 0; i < network.outputs.size(); ++i) {
    add_array(Names::output_stem(i), network.outputs[i].values);
  }
  files["test_data.h"] = names.banner() + includes;
  return files;
}

}  // namespace midge::host
