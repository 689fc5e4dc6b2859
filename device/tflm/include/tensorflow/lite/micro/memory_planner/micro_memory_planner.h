#pragma once

namespace tflite {

enum class MemoryPlannerType {
  kGreedy,  // Tensors share memory.
  kLinear,  // Each has its own.
};

// midge always does the planning. A planner object only says which kind is wanted.
class MicroMemoryPlanner {
 public:
  bool preserves_all_tensors() const { return type_ == MemoryPlannerType::kLinear; }

 protected:
  explicit MicroMemoryPlanner(MemoryPlannerType type) : type_(type) {}

 private:
  MemoryPlannerType type_;
};

}  // namespace tflite
