#include <cstdlib>
#include <random>

#include "audit.h"
#include "compiler/compiler.h"
#include "midge/base/memory.h"
#include "midge/error.h"
#include "midge/kernels/core/cpu.h"
#include "midge/operators.h"
#include "midge/session.h"

namespace midge::audit {
namespace {

// Sizes, indices and options are mostly small numbers, so those are the words to change.
void damage(Blob& model, std::mt19937& random) {
  constexpr uint32_t kExtremes[] = {0,          1,          2,          3,          9,
                                    0x10000,    0x3FFFFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF,
                                    0xFFFFFFFE, 0x7F800000, 0x7FC00000, 0x7F000000, 0x00800000};
  size_t word = 0;
  for (int tries = static_cast<int>(random() % 8); tries >= 0; --tries) {
    word = random() % (model.size() / 4);
    if (load_unaligned<uint32_t>(model.data(), word) + 1 < 64) break;
  }
  uint8_t* const at = model.data() + 4 * word;
  const uint32_t kind = random() % 4;
  if (kind == 0) at[random() % 4] = static_cast<uint8_t>(random() % 24);
  if (kind == 1) store_unaligned<uint32_t>(at, load_unaligned<uint32_t>(at) + random() % 5 - 2);
  if (kind >= 2) store_unaligned(at, kExtremes[random() % std::size(kExtremes)]);
}

}  // namespace

void audit_damaged_copies(const Trial& trial) {
  const char* const wanted = std::getenv("MIDGE_DAMAGED_COPIES");
  const int copies = wanted != nullptr ? std::stoi(wanted) : 100;
  Options options;
  options.loop_limit = 50;
  // Room for some growth, but not for a shape that would take long to run.
  Blob arena(2 * host::Session(trial.model).interpreter().arena_bytes() + 4096);
  Interpreter interpreter;
  for (int seed = 0; seed < copies; ++seed) {
    std::mt19937 random(seed);
    Blob model(trial.model.begin(), trial.model.end());
    for (int changes = 1 + seed % 3; changes > 0; --changes) damage(model, random);
    const host::Bytes bytes(model.data(), model.size());
    const bool loads = interpreter.load(bytes, all_operators(), {arena.data(), arena.size()},
                                        options) == Status::kOk;
    for (int i = 0; i < interpreter.input_count(); ++i) {
      auto* values = static_cast<uint8_t*>(interpreter.input(i).raw());
      for (size_t at = 0; at < interpreter.input(i).bytes(); ++at)
        values[at] = static_cast<uint8_t>(random());
    }
    const bool runs = interpreter.invoke() == Status::kOk;
    const std::string why =
        host::collect_text([&](auto write, void* text) { interpreter.explain(write, text); });
    require(runs == (why == "No error."),
            "damaged copy " + std::to_string(seed) + " is explained as: " + why);
    if (!loads || seed % 8 != 0) continue;
    try {
      host::compile_to_program(bytes, {native_isas(), "net", host::Optimize::kRam, {}, options});
    } catch (const host::Error&) {
      // It folds more than the interpreter does, and so may meet a bad index sooner.
    }
  }
}

}  // namespace midge::audit
