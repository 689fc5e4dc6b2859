#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "midge/interpreter.h"
#include "tensorflow/lite/kernels/internal/tensor_ctypes.h"
#include "tensorflow/lite/kernels/op_macros.h"
#include "tensorflow/lite/micro/micro_allocator.h"
#include "tensorflow/lite/micro/micro_context.h"
#include "tensorflow/lite/micro/micro_op_resolver.h"
#include "tensorflow/lite/micro/micro_profiler_interface.h"
#include "tensorflow/lite/micro/micro_resource_variable.h"
#include "tensorflow/lite/portable_type_to_tflitetype.h"

namespace midge {
namespace tflm {
struct TensorSlot;
}  // namespace tflm
}  // namespace midge

namespace tflite {

// Runs one model. Each failure logs its cause and its fix.
class MicroInterpreter {
 public:
  MicroInterpreter(const Model* model, const MicroOpResolver& resolver, uint8_t* arena, size_t size,
                   MicroResourceVariables* variables = nullptr,
                   MicroProfilerInterface* profiler = nullptr, bool preserve_all_tensors = false)
      : MicroInterpreter(model, resolver, {arena, size, nullptr, preserve_all_tensors},
                         {nullptr, variables, profiler}) {}
  MicroInterpreter(const Model* model, const MicroOpResolver& resolver, MicroAllocator* allocator,
                   MicroResourceVariables* variables = nullptr,
                   MicroProfilerInterface* profiler = nullptr)
      : MicroInterpreter(model, resolver, {nullptr, 0, allocator, false},
                         {nullptr, variables, profiler}) {}

  // The older forms, with an ErrorReporter. They are templates so that a nullptr picks those above.
  template <class Reporter, class = midge::tflm::IfReporter<Reporter>>
  MicroInterpreter(const Model* model, const MicroOpResolver& resolver, uint8_t* arena, size_t size,
                   Reporter* reporter, MicroResourceVariables* variables = nullptr,
                   MicroProfilerInterface* profiler = nullptr)
      : MicroInterpreter(model, resolver, {arena, size, nullptr, false},
                         {reporter, variables, profiler}) {}
  template <class Reporter, class = midge::tflm::IfReporter<Reporter>>
  MicroInterpreter(const Model* model, const MicroOpResolver& resolver, MicroAllocator* allocator,
                   Reporter* reporter, MicroResourceVariables* variables = nullptr,
                   MicroProfilerInterface* profiler = nullptr)
      : MicroInterpreter(model, resolver, {nullptr, 0, allocator, false},
                         {reporter, variables, profiler}) {}
  template <class Reporter, class Profiler, class = midge::tflm::IfReporter<Reporter>>
  MicroInterpreter(const Model* model, const MicroOpResolver& resolver, uint8_t* arena, size_t size,
                   Reporter* reporter, Profiler* profiler)
      : MicroInterpreter(model, resolver, {arena, size, nullptr, false},
                         {reporter, nullptr, profiler}) {}
  template <class Reporter, class Profiler, class = midge::tflm::IfReporter<Reporter>>
  MicroInterpreter(const Model* model, const MicroOpResolver& resolver, MicroAllocator* allocator,
                   Reporter* reporter, Profiler* profiler)
      : MicroInterpreter(model, resolver, {nullptr, 0, allocator, false},
                         {reporter, nullptr, profiler}) {}

  // For `auto x = MicroInterpreter(...)` before C++17. The arena points back at an interpreter once
  // AllocateTensors() has run, so a move after that gives one that fails and says why.
  MicroInterpreter(MicroInterpreter&& other) noexcept;
  MicroInterpreter(const MicroInterpreter&) = delete;
  MicroInterpreter& operator=(const MicroInterpreter&) = delete;
  // Reads the arena only if a kernel of your own has a `free`.
  ~MicroInterpreter();

  // Loads the model. Further calls repeat the first one's result.
  TfLiteStatus AllocateTensors();
  // May overwrite the inputs.
  TfLiteStatus Invoke();
  TfLiteStatus Reset();
  TfLiteStatus ResetVariableTensors() { return Reset(); }
  // One tensor that the file marks as a variable, such as an LSTM's state.
  TfLiteStatus ResetVariableTensor(int tensor_index, int subgraph_index = 0);
  // Not in TFLM, which has no random operators. See midge::Interpreter::seed().
  TfLiteStatus SetRandomSeed(uint64_t seed);

  TfLiteStatus initialization_status() const { return failed_ ? kTfLiteError : kTfLiteOk; }
  // An aligned arena of this size is enough, AllocateTensors() included.
  size_t arena_used_bytes() const { return allocator_->used_bytes(); }
  bool preserve_all_tensors() const { return allocator_->preserves_all_tensor(); }

  const midge::tflm::flat::Vector<int32_t>& inputs() const { return *inputs_; }
  const midge::tflm::flat::Vector<int32_t>& outputs() const { return *outputs_; }
  size_t inputs_size() const { return inputs_->size(); }
  size_t outputs_size() const { return outputs_->size(); }
  size_t tensors_size() const;
  size_t operators_size() const;

  // Null for an index that is out of range. After a failed AllocateTensors() these have the file's
  // shapes and, if the arena has room, memory that is safe to use; otherwise `bytes` is 0.
  TfLiteTensor* input(size_t index);
  TfLiteTensor* output(size_t index);
  TfLiteTensor* input_tensor(size_t index) { return input(index); }
  TfLiteTensor* output_tensor(size_t index) { return output(index); }
  // An input or an output, by its index in the file.
  TfLiteTensor* tensor(size_t index);
  // Any tensor, if all are preserved.
  TfLiteEvalTensor* GetTensor(int tensor_index, int subgraph_index = 0);

  // Null for another type.
  template <class T>
  T* typed_input_tensor(int index) {
    return typed<T>(input(static_cast<size_t>(index)));
  }
  template <class T>
  T* typed_output_tensor(int index) {
    return typed<T>(output(static_cast<size_t>(index)));
  }
  template <class T>
  T* typed_tensor(int index) {
    return typed<T>(tensor(static_cast<size_t>(index)));
  }

  TfLiteStatus SetMicroExternalContext(void* external_context) {
    return context_.set_external_context(external_context);
  }
  // For your own kernels, through MicroContext::GetAlternateProfiler().
  TfLiteStatus SetAlternateProfiler(MicroProfilerInterface* profiler) {
    return context_.SetAlternateProfiler(profiler);
  }
  // Only before AllocateTensors(). The regions go unused: midge expands weights in the arena.
  TfLiteStatus SetDecompressionMemory(const MicroContext::AlternateMemoryRegion* /*regions*/,
                                      size_t /*count*/) {
    return attempted_ ? kTfLiteError : kTfLiteOk;
  }

 private:
  friend class MicroOpResolver;

  struct Storage {
    uint8_t* arena;
    size_t size;
    MicroAllocator* allocator;
    bool preserves_tensors;
  };
  struct Companions {
    ErrorReporter* reporter;
    MicroResourceVariables* variables;
    MicroProfilerInterface* profiler;
  };

  MicroInterpreter(const Model* model, const MicroOpResolver& resolver, const Storage& storage,
                   const Companions& companions);

  template <class T>
  static T* typed(TfLiteTensor* found) {
    const bool matches = found != nullptr && found->type == typeToTfLiteType<T>();
    return matches ? GetTensorData<T>(found) : nullptr;
  }

  void wait_for(const MicroOpResolver& resolver);
  void stop_waiting();
  void reset_kernels();
  bool take_operators(const MicroOpResolver& resolver);
  bool describe_tensors();
  bool load();
  bool point_at_tensors();
  void show_true_rows();
  void point_at_stand_ins();
  void* allocate(size_t bytes, RecordedAllocationType purpose);
  void report_arena(size_t lasting_bytes, size_t buffer_bytes) const;
  TfLiteTensor* endpoint(size_t index);

  const Model* model_;
  Companions companions_;
  MicroAllocator own_allocator_;
  MicroAllocator* allocator_;
  midge::Interpreter net_;
  MicroContext context_;
  const midge::tflm::flat::Vector<int32_t>* inputs_;
  const midge::tflm::flat::Vector<int32_t>* outputs_;

  // Set while the resolver lacks operators, which the program may yet add.
  const MicroOpResolver* awaited_ = nullptr;
  MicroInterpreter* next_waiting_ = nullptr;

  // Programs give the arena no more than TFLM needs, so the list lies there only if it is long.
  midge::Span<const midge::Operator> operators_;
  alignas(midge::Operator) uint8_t short_list_[16 * sizeof(midge::Operator)];

  // These lie in the arena.
  TfLiteTensor* endpoints_ = nullptr;             // The inputs, then the outputs.
  midge::tflm::TensorSlot* preserved_ = nullptr;  // Every tensor of every subgraph.

  uint32_t resets_seen_ = 0;
  bool attempted_ = false;
  bool failed_ = false;
  bool reminded_ = false;
  bool has_bounded_output_ = false;
};

}  // namespace tflite
