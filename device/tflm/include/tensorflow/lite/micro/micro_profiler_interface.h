#pragma once

#include <stdint.h>

#include "tensorflow/lite/micro/compatibility.h"

namespace tflite {

// Gets an event for each layer that does work at run time, tagged with its operator's name.
class MicroProfilerInterface {
 public:
  virtual ~MicroProfilerInterface() = default;
  virtual uint32_t BeginEvent(const char* tag) = 0;
  virtual void EndEvent(uint32_t event_handle) = 0;

  TF_LITE_REMOVE_VIRTUAL_DELETE
};

}  // namespace tflite
