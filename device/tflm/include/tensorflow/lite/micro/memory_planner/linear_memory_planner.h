#pragma once

#include "tensorflow/lite/micro/memory_planner/micro_memory_planner.h"

namespace tflite {

class LinearMemoryPlanner : public MicroMemoryPlanner {
 public:
  LinearMemoryPlanner() : MicroMemoryPlanner(MemoryPlannerType::kLinear) {}
};

}  // namespace tflite
