#pragma once

#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/recording_micro_allocator.h"

namespace tflite {

// After the allocator or the arena, it takes what MicroInterpreter takes after an allocator.
class RecordingMicroInterpreter : public MicroInterpreter {
 public:
  template <class... Rest>
  RecordingMicroInterpreter(const Model* model, const MicroOpResolver& resolver,
                            RecordingMicroAllocator* allocator, Rest... rest)
      : MicroInterpreter(model, resolver, allocator, rest...), recorder_(allocator) {}
  template <class... Rest>
  RecordingMicroInterpreter(const Model* model, const MicroOpResolver& resolver, uint8_t* arena,
                            size_t size, Rest... rest)
      : RecordingMicroInterpreter(model, resolver, RecordingMicroAllocator::Create(arena, size),
                                  rest...) {}

  const RecordingMicroAllocator& GetMicroAllocator() const { return *recorder_; }

 private:
  const RecordingMicroAllocator* recorder_;
};

}  // namespace tflite
