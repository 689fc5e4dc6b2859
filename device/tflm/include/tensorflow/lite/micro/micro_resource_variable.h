#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/state_list.h"
#include "tensorflow/lite/core/c/common.h"
#include "tensorflow/lite/micro/micro_allocator.h"

namespace tflite {

struct Model;

// Each interpreter keeps its model's variables itself, so this is optional and its count is no
// limit. It reaches those of the interpreter that last called AllocateTensors() with it.
class MicroResourceVariables {
 public:
  static MicroResourceVariables* Create(MicroAllocator* allocator, int count);

  // Variables count from 0 in the order of the model's VAR_HANDLE operators. A null container
  // matches any. Gives -1 for a name that the model lacks, since none can be added.
  int CreateIdIfNoneFound(const char* container, const char* shared_name);

  // These two copy the whole variable, and fail for another size.
  TfLiteStatus Read(int id, const TfLiteEvalTensor* tensor);
  TfLiteStatus Assign(int id, size_t count_bytes, const void* input_buffer);

  // Resets all state of the interpreters that were given this, by their next Invoke().
  TfLiteStatus ResetAll();

 private:
  friend class MicroInterpreter;

  uint8_t* find(int id, size_t bytes) const;

  const Model* model_ = nullptr;
  midge::StateList states_;
  uint32_t resets_ = 0;
};

}  // namespace tflite
