#pragma once

namespace tflite {

class InterpreterOptions {
 public:
  // Gives every tensor memory of its own, so that all can be read after an invocation.
  void SetPreserveAllTensors(bool value = true) { preserves_all_tensors_ = value; }
  bool GetPreserveAllTensors() const { return preserves_all_tensors_; }

  // These tune LiteRT's own workings, and change nothing here.
  void SetEnsureDynamicTensorsAreReleased(bool /*value*/ = true) {}
  void OptimizeMemoryForLargeTensors(int /*bytes*/) {}
  void SetDisableDelegateClustering(bool /*value*/ = true) {}
  void SetCacheConstantCastOp(bool /*value*/) {}

 private:
  bool preserves_all_tensors_ = false;
};

}  // namespace tflite
