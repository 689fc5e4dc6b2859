#include "load/arena.h"

#include <algorithm>
#include <new>
#include <string>

#include "midge/base/limits.h"
#include "midge/loader/load.h"
#include "midge/model/builtin.h"
#include "midge/model/model.h"

namespace midge::host {
namespace {

// Some converters turn a Keras 3 model's weights into variables, and leave out their values. Those
// would read as zeros. Only firmware can mend that, through TFLM's Assign(), so a chip loads it.
void require_assigned_variables(const Model& model) {
  enum CodeField { kCustomName = 1, kBuiltinCode = 3 };
  constexpr int32_t kReadVariable = 143;
  const Tables codes = model.operator_codes();
  bool reads = false;
  for (int32_t i = 0; i < codes.size(); ++i) {
    const auto code = codes[i].get<int32_t>(kBuiltinCode);
    // Vela may have moved an assignment into the NPU's commands.
    if (code == builtin::kAssignVariable ||
        compare_text(codes[i].string(kCustomName), "ethos-u") == 0)
      return;
    reads = reads || code == kReadVariable;
  }
  if (!reads) return;
  throw Error(
      "The model reads variables, and nothing in it gives them values, so the converter has lost "
      "its weights. Convert it again from a SavedModel, which in Keras 3 model.export() writes.");
}

}  // namespace

void Arena::load(Bytes model, const LoadedModel& loaded,
                 const std::function<Status(Span<uint8_t>)>& attempt) {
  // Pages that are never touched cost nothing, so a generous guess saves most models a second load.
  size_t size = std::min<size_t>(3 * model.size() + (4 << 20), kMaxBytes);
  Status status = attempt(allocate(size));
  while (status == Status::kArenaTooSmall) {
    if (size >= kMaxBytes) throw arena_past_limit();
    // A load that stops early cannot name the size that it needs.
    size = loaded.arena_bytes > size ? loaded.arena_bytes : std::min<size_t>(4 * size, kMaxBytes);
    status = attempt(allocate(size));
  }
  if (status == Status::kOk) return require_assigned_variables(Model(loaded.file));
  throw Error(collect_text([&](auto write, void* text) { explain_error(loaded, write, text); }));
}

Span<uint8_t> Arena::allocate(size_t bytes) {
  const size_t blocks = (bytes + sizeof(Block) - 1) / sizeof(Block);
  blocks_.reset();  // So that the old and the new never exist together.
  blocks_.reset(new (std::nothrow) Block[blocks]);
  if (!blocks_) {
    throw Error("The model needs " + std::to_string(bytes) +
                " bytes of memory, which are not to be had. Free some, or use smaller inputs.");
  }
  return {reinterpret_cast<uint8_t*>(blocks_.get()), blocks * sizeof(Block)};
}

Error arena_past_limit() {
  return Error("The model passes midge's limit of " + std::to_string(kMaxBytes) +
               " bytes of arena. Use smaller inputs.");
}

}  // namespace midge::host
