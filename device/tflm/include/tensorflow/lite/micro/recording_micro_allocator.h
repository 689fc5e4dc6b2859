#pragma once

#include "tensorflow/lite/micro/micro_allocator.h"

namespace tflite {

// Counts what the arena holds. Steps, tables and state all count as kOpData, and a tensor's
// quantisation counts with the tensor.
class RecordingMicroAllocator : public MicroAllocator {
 public:
  static RecordingMicroAllocator* Create(uint8_t* arena, size_t size);

  RecordedAllocation GetRecordedAllocation(RecordedAllocationType type) const;
  void PrintAllocations() const;

 private:
  static constexpr int kTypes = static_cast<int>(RecordedAllocationType::kNumAllocationTypes);

  RecordingMicroAllocator(uint8_t* arena, size_t size)
      : MicroAllocator(arena, size, MemoryPlannerType::kGreedy) {}

  RecordedAllocation totals_[kTypes] = {};
};

}  // namespace tflite
