#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/types/span.h"
#include "midge/types/status.h"
#include "tensorflow/lite/core/api/error_reporter.h"
#include "tensorflow/lite/micro/micro_common.h"
#include "tensorflow/lite/micro/micro_graph.h"
#include "tensorflow/lite/micro/micro_profiler_interface.h"

namespace midge {
class Node;
namespace tflm {
class UserLayer;
Status prepare_ethos_u(Node& node);
}  // namespace tflm
}  // namespace midge

namespace tflite {

// From a kernel, stops Invoke() without a message.
constexpr TfLiteStatus kTfLiteAbort = static_cast<TfLiteStatus>(15);

// What a kernel of your own can ask of the interpreter. It reaches only its own node's tensors.
class MicroContext {
 public:
  struct AlternateMemoryRegion {
    void* address;
    size_t bytes;
  };

  MicroGraph& graph() { return graph_; }

  // In init and prepare. Aligned to 16 bytes; null if there is no room.
  void* AllocatePersistentBuffer(size_t bytes);
  // In prepare, up to 12 times for each node.
  TfLiteStatus RequestScratchBufferInArena(size_t bytes, int* index);
  // In invoke.
  void* GetScratchBuffer(int index);

  // Null for a tensor that is absent. In prepare, only constants have data.
  TfLiteEvalTensor* GetEvalTensor(int tensor);
  TfLiteTensor* AllocateTempTfLiteTensor(int tensor);
  TfLiteTensor* AllocateTempInputTensor(const TfLiteNode* node, int index) {
    return listed(node->inputs, index);
  }
  TfLiteTensor* AllocateTempOutputTensor(const TfLiteNode* node, int index) {
    return listed(node->outputs, index);
  }
  TfLiteTensor* AllocateTempIntermediateTensor(const TfLiteNode* node, int index) {
    return listed(node->intermediates, index);
  }
  // In prepare. Aligned to 16 bytes at most.
  uint8_t* AllocateTempBuffer(size_t bytes, size_t /*alignment*/) {
    return static_cast<uint8_t*>(AllocatePersistentBuffer(bytes));
  }
  // Tensors and temporary buffers last as long as the interpreter.
  void DeallocateTempTfLiteTensor(TfLiteTensor* /*tensor*/) {}
  void DeallocateTempBuffer(uint8_t* /*buffer*/) {}

  // It can be set once, and not to null.
  TfLiteStatus set_external_context(void* external_context) {
    if (external_context == nullptr || external_context_ != nullptr) return kTfLiteError;
    external_context_ = external_context;
    return kTfLiteOk;
  }
  void* external_context() const { return external_context_; }

  TfLiteStatus SetAlternateProfiler(MicroProfilerInterface* profiler) {
    alternate_profiler_ = profiler;
    return kTfLiteOk;
  }
  MicroProfilerInterface* GetAlternateProfiler() const { return alternate_profiler_; }

 private:
  friend class MicroInterpreter;
  friend class midge::tflm::UserLayer;
  friend midge::Status midge::tflm::prepare_ethos_u(midge::Node& node);

  TfLiteTensor* listed(const TfLiteIntArray* tensors, int index) {
    const bool exists = index >= 0 && index < tensors->size;
    return exists ? AllocateTempTfLiteTensor(tensors->data[index]) : nullptr;
  }

  TfLiteContext view_ = {};
  MicroGraph graph_;
  ErrorReporter* reporter_ = nullptr;
  midge::Span<const TFLMRegistration> kernels_;  // The user's that the model needs, in the arena.
  midge::tflm::UserLayer* first_layer_ = nullptr;
  midge::tflm::UserLayer* current_ = nullptr;
  midge::Node* preparing_ = nullptr;
  void* external_context_ = nullptr;
  MicroProfilerInterface* alternate_profiler_ = nullptr;
  TfLiteStatus kernel_status_ = kTfLiteOk;
  bool has_free_ = false;
};

inline MicroContext* GetMicroContext(const TfLiteContext* context) {
  return static_cast<MicroContext*>(context->impl_);
}

}  // namespace tflite
