#pragma once

#include "tensorflow/lite/micro/micro_allocator.h"

namespace tflite {

// Counts what the arena holds. Steps, tables and state all count as kOpData, and a tensor's
// quantisation counts with the tensor.
class RecordingMicroAllocator : public MicroAllocator {
 public:
  static RecordingMicroAllocator* Create(uint8_t* arena, size_t size,
                                         ErrorReporter* reporter = nullptr);

  RecordedAllocation GetRecordedAllocation(RecordedAllocationType type) const;
  void PrintAllocations() const;

  // TFLM keeps the totals in an object of their own.
  const RecordingMicroAllocator* GetSimpleMemoryAllocator() const { return this; }
  size_t GetUsedBytes() const { return used_bytes(); }
  size_t GetPersistentUsedBytes() const { return lasting_bytes_; }
  size_t GetNonPersistentUsedBytes() const { return buffer_bytes_; }

 private:
  static constexpr int kTypes = static_cast<int>(RecordedAllocationType::kNumAllocationTypes);

  RecordingMicroAllocator(uint8_t* arena, size_t size)
      : MicroAllocator(arena, size, MemoryPlannerType::kGreedy) {}

  RecordedAllocation totals_[kTypes] = {};
};

using RecordingSingleArenaBufferAllocator = RecordingMicroAllocator;

}  // namespace tflite
