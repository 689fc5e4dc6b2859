#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <vector>

#include "midge/model/model.h"
#include "midge/session.h"

namespace midge::python {

namespace nb = nanobind;

// Text that came from a model, which need not be valid UTF-8.
nb::str to_text(const char* bytes);

// What a model's bytes say, before any load. Indices are checked by the caller; a wrong one reads
// as an empty part.
class ModelFile {
 public:
  // Throws std::invalid_argument unless the bytes are a whole model.
  explicit ModelFile(std::vector<uint8_t> bytes);

  const host::Session::SharedModel& bytes() const { return bytes_; }
  Model model() const { return Model(file_); }

 private:
  host::Session::SharedModel bytes_;
  File file_;
};

void bind_model_file(nb::module_& module);

}  // namespace midge::python
