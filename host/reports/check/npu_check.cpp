#include "reports/check/npu_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/file.h"
#include "base/text.h"
#include "formats/array.h"
#include "midge/model/command_stream.h"
#include "reports/layers.h"

namespace midge::host {
namespace {

using Kind = Obstacle::Kind;

// The compilers read only a .tflite file, and not the C array of one.
std::string compile_command(const Npu& npu, const std::string& path) {
  const std::string file =
      Path(path).extension() == ".tflite" ? file_argument(path) : "model.tflite";
  return &npu == &kEdgeTpu ? "edgetpu_compiler --show_operations " + file
                           : "vela --accelerator-config ethos-u55-128 " + file;
}

std::string describe_output(const Subgraph& graph, const StoredOperator& layer) {
  const Vector<int32_t> outputs = layer.outputs();
  if (outputs.empty() || outputs[0] < 0 || outputs[0] >= graph.tensor_count()) return "";
  const StoredTensor tensor = graph.tensor(outputs[0]);
  Dims dims;
  for (int32_t axis = 0; axis < tensor.shape().size(); ++axis) dims.push_back(tensor.shape()[axis]);
  return fmt::format("{} {}", type_name(tensor.type()), dims_text(dims));
}

class NpuChecker {
 public:
  NpuChecker(Bytes bytes, const Npu& npu)
      : file_(file_of(bytes)),
        model_(file_),
        chip_(&npu == &kEdgeTpu ? Chip::kCoral : Chip::kEthosU55) {
    report_.npu = &npu;
    report_.compiled_for = compiled_for(bytes);
  }

  NpuReport run(const std::string& path) {
    list_layers();
    if (report_.is_compiled()) {
      warn_of_cpu_layers();
      warn_of_fast_memory();
    } else if (report_.compiled_for != nullptr) {
      report_other_npu();
    } else {
      report_uncompiled(path);
      report_too_new();
      report_floats();
      report_other_obstacles();
    }
    return std::move(report_);
  }

 private:
  const Npu& npu() const { return *report_.npu; }

  void add(Severity severity, const char* kind, std::string text,
           std::vector<std::string> lines = {}) {
    report_.findings.push_back({severity, kind, std::move(text), std::move(lines)});
  }

  void list_layers() {
    for (int subgraph = 0; subgraph < model_.subgraph_count(); ++subgraph) {
      const Subgraph graph = model_.subgraph(subgraph);
      for (int index = 0; index < graph.operator_count(); ++index) {
        const StoredOperator op = graph.op(index);
        const std::string name = operator_name(model_.operator_id(op));
        const bool is_mapped = name == npu().operator_name;
        report_.layers.push_back(
            {{subgraph, index}, name, describe_output(graph, op), is_mapped, {}});
        if (is_mapped && &npu() == &kEthosU) read_ethos_u(graph, op);
      }
    }
    for (NpuLayer& layer : report_.layers) {
      if (layer.is_mapped) continue;
      const Subgraph graph = model_.subgraph(layer.position.subgraph);
      layer.obstacle = find_obstacle(file_, graph, graph.op(layer.position.index), chip_);
    }
  }

  void read_ethos_u(const Subgraph& graph, const StoredOperator& op) {
    enum Input { kStream, kWeights, kScratch, kFastScratch };
    constexpr int kProducts[] = {55, 65, 85};
    const auto input = [&](Input which) { return graph.tensor(op.inputs()[which]); };
    const Vector<uint8_t> bytes = model_.buffer(input(kStream).buffer());
    const uint32_t configuration = CommandStream::read(bytes.data(), bytes.size()).configuration;
    if (const uint32_t product = configuration >> 28;
        configuration != 0 && product < std::size(kProducts)) {
      report_.configuration =
          fmt::format("ethos-u{}-{}", kProducts[product], 1 << (configuration & 0xF));
      if (kProducts[product] == 85) chip_ = Chip::kEthosU85;
    }
    // In the other memory modes, the fast scratch is another name for the scratch.
    const int32_t fast_bytes = input(kFastScratch).shape()[0];
    if (fast_bytes > 0 && fast_bytes != input(kScratch).shape()[0]) {
      report_.fast_memory_bytes = std::max<uint32_t>(report_.fast_memory_bytes, fast_bytes);
    }
  }

  size_t count(Kind kind) const {
    return std::count_if(report_.layers.begin(), report_.layers.end(), [&](const NpuLayer& layer) {
      return layer.obstacle && layer.obstacle->kind == kind;
    });
  }

  // A line for each operator and obstacle, in the order in which they first appear.
  std::vector<std::string> list_obstacles(Kind kind) const {
    constexpr size_t kMostNumbers = 8;
    using Key = std::pair<std::string, std::string>;
    std::vector<Key> order;
    std::map<Key, std::vector<Layer>> positions;
    for (const NpuLayer& layer : report_.layers) {
      if (!layer.obstacle || layer.obstacle->kind != kind) continue;
      const Key key = {layer.name, layer.obstacle->text};
      if (positions[key].empty()) order.push_back(key);
      positions[key].push_back(layer.position);
    }
    std::vector<std::string> lines;
    for (const Key& key : order) {
      const std::vector<Layer>& all = positions[key];
      std::string numbers = all.size() == 1 ? "layer" : "layers";
      for (size_t i = 0; i < std::min(all.size(), kMostNumbers); ++i)
        numbers += (i == 0 ? " " : ", ") + layer_number(all[i]);
      if (all.size() > kMostNumbers)
        numbers += fmt::format(" and {} more", all.size() - kMostNumbers);
      lines.push_back(fmt::format("{} ({}): {}", key.first, numbers, key.second));
    }
    return lines;
  }

  void warn_of_cpu_layers() {
    const size_t left = report_.layers.size() - report_.mapped_count();
    if (left == 0) return;
    add(Severity::kWarning, "cpu_layers",
        fmt::format("{} left {} on the CPU, which may take most of the time. {}", npu().compiler,
                    counted(left, "layer"),
                    &npu() == &kEdgeTpu
                        ? "It stops at the first layer that it cannot map, and its log says why."
                        : "Its warnings say why."));
  }

  void warn_of_fast_memory() {
    if (report_.fast_memory_bytes == 0) return;
    add(Severity::kWarning, "fast_memory",
        fmt::format("The model was compiled for an NPU with SRAM of its own. Give ethosu_init() at "
                    "least {} bytes of fast memory, or each invocation will fail. For a chip "
                    "without any, run vela with --memory-mode Shared_Sram.",
                    grouped(report_.fast_memory_bytes)));
  }

  void report_other_npu() {
    add(Severity::kProblem, "other_accelerator",
        fmt::format("The model was compiled for the {}, so nothing would run on the {}. Check it "
                    "with --accelerator {}, or take the model from before {} and compile that:",
                    report_.compiled_for->name, npu().name, report_.compiled_for->key,
                    report_.compiled_for->compiler),
        {compile_command(npu(), "")});
  }

  void report_uncompiled(const std::string& path) {
    add(Severity::kProblem, "not_compiled",
        fmt::format("The model has not been compiled for the {}, so nothing would run on the "
                    "device. {} is needed, {}:",
                    npu().name, npu().compiler,
                    &npu() == &kEdgeTpu
                        ? "and the _edgetpu.tflite that it writes is the model to use"
                        : "with your chip's NPU in place of ethos-u55-128, and the _vela.tflite "
                          "that it writes is the model to use"),
        {compile_command(npu(), path)});
  }

  void report_too_new() {
    if (const size_t layers = count(Kind::kTooNew); layers != 0) {
      add(Severity::kProblem, "too_new",
          fmt::format(
              "{} would refuse the whole model, because {} newer than its last release, "
              "16.0, which reads the operators of TensorFlow 2.6. First change the network:",
              npu().compiler, counted(layers, "layer") + (layers == 1 ? " is" : " are")),
          list_obstacles(Kind::kTooNew));
    }
  }

  void report_floats() {
    if (const size_t floats = count(Kind::kFloat); floats != 0) {
      add(Severity::kProblem, "float_tensors",
          fmt::format("The {} runs only quantised integers, and float tensors keep {} from being "
                      "compiled for it. First convert the model with a representative_dataset, and "
                      "only TFLITE_BUILTINS_INT8 in supported_ops:",
                      npu().name, counted(floats, "layer")),
          list_obstacles(Kind::kFloat));
    }
    if (count(Kind::kConversion) != 0) {
      add(Severity::kWarning, "float_conversions",
          "Conversions to and from float would stay on the CPU. To drop those of the inputs and "
          "outputs, convert with inference_input_type and inference_output_type of tf.int8:",
          list_obstacles(Kind::kConversion));
    }
  }

  void report_other_obstacles() {
    const size_t others = count(Kind::kOther);
    if (others == 0) return;
    add(Severity::kWarning, "unsupported_layers",
        fmt::format("{} would leave {} on the CPU{}. Replace what you can in the network:",
                    npu().compiler, counted(others, "layer"),
                    &npu() == &kEdgeTpu ? ", and with that all that follows" : ""),
        list_obstacles(Kind::kOther));
  }

  File file_;
  Model model_;
  Chip chip_;
  NpuReport report_;
};

}  // namespace

size_t NpuReport::mapped_count() const {
  return std::count_if(layers.begin(), layers.end(),
                       [](const NpuLayer& layer) { return layer.is_mapped; });
}

std::string NpuReport::why_on_cpu(const NpuLayer& layer) const {
  if (layer.obstacle) return layer.obstacle->text;
  if (!is_compiled()) return fmt::format("the model has not been through {}", npu->compiler);
  return npu == &kEdgeTpu ? "it exceeds a limit, or follows a layer on the CPU"
                          : "it exceeds one of Vela's limits";
}

NpuReport check_for_npu(Bytes model, const Npu& npu, const std::string& path) {
  return NpuChecker(model, npu).run(path);
}

}  // namespace midge::host
