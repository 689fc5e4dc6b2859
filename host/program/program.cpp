#include "program/program.h"

#include "midge/error.h"

namespace midge::host {

ProgramMemory Program::add_constant(const uint8_t* bytes, size_t size) {
  // Layers that share their weights each get a packed copy, so the file's size is no bound.
  constexpr uint64_t kMostConstantBytes = uint64_t{2} << 30;
  constant_bytes += size;
  if (constant_bytes > kMostConstantBytes) {
    throw Error(
        "The weights and each layer's packed copy of them pass midge's limit of 2 GiB. Use a "
        "smaller model, or the interpreter, which reads them in place.");
  }
  constants.push_back(std::make_shared<std::vector<uint8_t>>(bytes, bytes + size));
  return {Storage::kConstant, static_cast<int>(constants.size() - 1), 0,
          static_cast<uint32_t>(size)};
}

}  // namespace midge::host
