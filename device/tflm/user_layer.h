#pragma once

#include "midge/loader/node.h"
#include "midge/types/options.h"
#include "tensor_slot.h"
#include "tensorflow/lite/micro/micro_context.h"

namespace midge::tflm {

// An operator's prepare function has no argument of its own, so the context comes with the options.
struct OptionsWithContext : Options {
  tflite::MicroContext* context = nullptr;
};

// A layer that a TFLMRegistration runs. It lies in the arena, and is one step whose operands are
// its inputs, its outputs and its scratch buffers.
class UserLayer {
 public:
  // The prepare function of every such operator. The load must have OptionsWithContext.
  static Status prepare(Node& node);

  // Calls `reset` or `free` for each layer whose kernel has it.
  static void notify_all(tflite::MicroContext& context,
                         decltype(TFLMRegistration::free) TFLMRegistration::*function);

 private:
  friend class tflite::MicroContext;

  static constexpr int kMostScratchBuffers = 12;

  struct Params {
    UserLayer* layer;
  };

  static void report_error(TfLiteContext* self, const char* format, ...);
  static void fill_view(tflite::MicroContext& context);
  static Outcome run(const void* params, const AddressMap& addresses, const Ref* operands);

  Status describe(Node& node, StoredOperator stored);
  Status describe_input(Node& node, int index);
  Status call_prepare(Node& node);
  Status emit(Node& node);
  TensorSlot* find(int tensor) const;
  int operand_tensors() const { return node_.inputs->size + node_.outputs->size; }

  tflite::MicroContext* context_;
  const TFLMRegistration* kernel_;
  UserLayer* next_;
  TfLiteNode node_;
  KernelInfo info_;
  TensorSlot* slots_;            // The inputs, the outputs, then the intermediates.
  const AddressMap* addresses_;  // These two are set while it runs.
  const Ref* scratch_;
  uint32_t scratch_bytes_[kMostScratchBuffers];
  int scratch_count_;
};

}  // namespace midge::tflm
