#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/model_file.h"
#include "load/arena.h"
#include "midge/interpreter.h"

namespace midge {

// One of tests/models.
class TestModel {
 public:
  explicit TestModel(const std::string& name)
      : bytes(host::read_model(MIDGE_TEST_MODELS "/" + name + "/model.tflite")) {}

  operator Span<const uint8_t>() const { return {bytes.data(), bytes.size()}; }

  std::vector<uint8_t> bytes;
};

inline std::string explanation(const Interpreter& interpreter) {
  return host::collect_text([&](auto write, void* text) { interpreter.explain(write, text); });
}

}  // namespace midge
