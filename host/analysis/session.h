#pragma once

#include <cstdint>
#include <vector>

#include "analysis/arena.h"
#include "midge/interpreter.h"

namespace midge::host {

// A model loaded on this machine with every operator. It owns the model's bytes and the arena.
class Session {
 public:
  // Throws Error, with the load's explanation, if the model cannot be loaded.
  explicit Session(Bytes model, const Options& options = {});

  Interpreter& interpreter() { return interpreter_; }
  const Interpreter& interpreter() const { return interpreter_; }

  // Throws Error, with the interpreter's explanation, unless `status` is kOk.
  void check(Status status) const;
  void invoke(LayerHook* hook = nullptr) { check(interpreter_.invoke(hook)); }

 private:
  std::vector<uint8_t> model_;
  Arena arena_;
  Interpreter interpreter_;
};

}  // namespace midge::host
