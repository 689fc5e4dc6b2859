#pragma once

#include "tensorflow/lite/micro/memory_planner/micro_memory_planner.h"

namespace tflite {

class GreedyMemoryPlanner : public MicroMemoryPlanner {
 public:
  GreedyMemoryPlanner() : MicroMemoryPlanner(MemoryPlannerType::kGreedy) {}
};

}  // namespace tflite
