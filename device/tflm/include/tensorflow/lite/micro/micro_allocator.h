#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/types/span.h"
#include "tensorflow/lite/core/api/error_reporter.h"
#include "tensorflow/lite/micro/flatbuffer_utils.h"
#include "tensorflow/lite/micro/memory_planner/micro_memory_planner.h"

namespace midge {
namespace tflm {
// Leaves a template out unless T is an ErrorReporter.
template <class T>
using IfReporter = decltype(static_cast<tflite::ErrorReporter*>(static_cast<T*>(nullptr)));
}  // namespace tflm
}  // namespace midge

namespace tflite {

enum class RecordedAllocationType {
  kTfLiteEvalTensorData,
  kPersistentTfLiteTensorData,
  kPersistentTfLiteTensorQuantizationData,
  kPersistentBufferData,
  kTfLiteTensorVariableBufferData,
  kNodeAndRegistrationArray,
  kOpData,
  kNumAllocationTypes,
};

struct RecordedAllocation {
  size_t requested_bytes;
  size_t used_bytes;
  size_t count;
};

// An arena, at any alignment, that several interpreters can share if they take turns:
//
//   | what lasts, of each model in turn →        | the planned buffers of whichever runs |
class MicroAllocator {
 public:
  // The allocator lives in its arena. These give null if even that does not fit.
  static MicroAllocator* Create(uint8_t* arena, size_t size,
                                MemoryPlannerType type = MemoryPlannerType::kGreedy);
  static MicroAllocator* Create(uint8_t* arena, size_t size, MicroMemoryPlanner* planner);
  // With the planned buffers in an arena of their own.
  static MicroAllocator* Create(uint8_t* persistent_arena, size_t persistent_size,
                                uint8_t* non_persistent_arena, size_t non_persistent_size,
                                MemoryPlannerType type = MemoryPlannerType::kGreedy);

  // The older forms, with an ErrorReporter. The first is a template so that a nullptr is a planner.
  template <class Reporter, class = midge::tflm::IfReporter<Reporter>>
  static MicroAllocator* Create(uint8_t* arena, size_t size, Reporter* reporter) {
    return Create(arena, size, nullptr, reporter);
  }
  static MicroAllocator* Create(uint8_t* arena, size_t size, MicroMemoryPlanner* planner,
                                ErrorReporter* reporter);

  // Aligned to 16 bytes. Null if there is no room.
  void* AllocatePersistentBuffer(size_t bytes) {
    return allocate(bytes, RecordedAllocationType::kPersistentBufferData);
  }
  size_t used_bytes() const { return lasting_bytes_ + buffer_bytes_; }
  bool preserves_all_tensor() const { return type_ == MemoryPlannerType::kLinear; }

 private:
  friend class MicroInterpreter;
  friend class RecordingMicroAllocator;

  MicroAllocator(uint8_t* arena, size_t size, MemoryPlannerType type);
  static MicroAllocator* create(uint8_t* arena, size_t size, MemoryPlannerType type,
                                ErrorReporter* reporter);

  void* allocate(size_t bytes, RecordedAllocationType purpose);
  void* allocate_self(size_t bytes, ErrorReporter* reporter);
  bool has_buffer_arena() const { return buffer_arena_.data() != nullptr; }
  midge::Span<uint8_t> free_space() const;

  midge::Span<uint8_t> arena_;  // The aligned part of what was given.
  midge::Span<uint8_t> buffer_arena_;
  size_t given_bytes_;
  size_t lasting_bytes_ = 0;
  size_t buffer_bytes_ = 0;
  RecordedAllocation* records_ = nullptr;  // One for each purpose, if they are kept.
  MemoryPlannerType type_;
  bool misaligned_;
};

}  // namespace tflite
