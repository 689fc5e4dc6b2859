#include <cstdio>
#include <string>
#include <vector>

#include "session/plugin/abi.h"
#include "tensorflow/lite/kernels/kernel_util.h"
#include "tensorflow/lite/optional_debug_tools.h"

namespace tflite {
namespace {

std::string listed(const TfLiteIntArray* values) { return GetShapeDebugString(values); }

std::string listed(const std::vector<int>& values) {
  return listed(midge::host::abi::OwnedInts(midge::host::abi::new_ints(values)).get());
}

const char* memory_of(const TfLiteTensor& tensor) {
  switch (tensor.allocation_type) {
    case kTfLiteMmapRo:
      return "kTfLiteMmapRo";
    case kTfLiteArenaRw:
      return "kTfLiteArenaRw";
    case kTfLiteArenaRwPersistent:
      return "kTfLiteArenaRwPersistent";
    case kTfLiteDynamic:
      return "kTfLiteDynamic";
    case kTfLiteCustom:
      return "kTfLiteCustom";
    default:
      return "kTfLiteMemNone";
  }
}

void print(const Subgraph& graph) {
  std::printf("\nSubgraph %d has %zu tensors and %zu nodes.\n", graph.GetSubgraphIndex(),
              graph.tensors_size(), graph.nodes_size());
  std::printf("Inputs: %s\nOutputs: %s\n\n", listed(graph.inputs()).c_str(),
              listed(graph.outputs()).c_str());
  for (int index = 0; const TfLiteTensor* tensor = graph.tensor(index); ++index) {
    std::printf("Tensor %3d %-9s %-24s %10zu bytes %-18s %s\n", index,
                TfLiteTypeGetName(tensor->type), memory_of(*tensor), tensor->bytes,
                listed(tensor->dims).c_str(), tensor->name != nullptr ? tensor->name : "");
  }
  std::printf("\n");
  for (int index = 0; const auto* entry = graph.node_and_registration(index); ++index) {
    const auto& [node, registration] = *entry;
    const auto code = static_cast<BuiltinOperator>(registration.builtin_code);
    std::printf("Node %3d %-24s %s -> %s\n", index,
                registration.custom_name != nullptr ? registration.custom_name
                                                    : EnumNameBuiltinOperator(code),
                listed(node.inputs).c_str(), listed(node.outputs).c_str());
  }
  std::printf("Execution plan: %s\n", listed(graph.execution_plan()).c_str());
}

}  // namespace

void PrintInterpreterState(const Interpreter* interpreter, int32_t /*name_limit*/,
                           int32_t /*type_limit*/, int32_t /*allocation_limit*/) {
  std::printf("Interpreter has %zu subgraphs.\n", interpreter->subgraphs_size());
  for (int index = 0; const Subgraph* graph = interpreter->subgraph(index); ++index) print(*graph);
}

}  // namespace tflite
