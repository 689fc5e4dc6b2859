// Loads and invokes a model as firmware does, with any options.
#include <algorithm>

#include "midge/kernels/core/cpu.h"
#include "midge/model/model.h"
#include "midge/operators.h"
#include "midge/placement.h"
#include "program/lower.h"
#include "program/plan_check.h"
#include "stand_ins.h"
#include "targets.h"

namespace midge::fuzz {
namespace {

using audit::Blob;
using audit::require;

constexpr size_t kMostArenaBytes = 64 << 10;
constexpr int64_t kMostMacs = 50'000;

Span<uint8_t> span_of(Blob& blob) { return {blob.data(), blob.size()}; }

template <class Explainer>
void require_explained(const Explainer& explainer, Status status) {
  const std::string why =
      host::collect_text([&](auto write, void* text) { explainer.explain(write, text); });
  require((status == Status::kOk) == (why == "No error."), "a status is explained as: " + why);
}

void look_at(const Tensor& tensor) {
  Blob copy(tensor.bytes());
  static_cast<void>(tensor.read(copy.data(), copy.size()));
  tensor.get(tensor.count() - 1);
  tensor.dim(tensor.rank() - 1);
}

class Onlooker final : public LayerHook {
 public:
  explicit Onlooker(const Interpreter& interpreter) : interpreter_(interpreter) {}

  void before(Layer layer) override {
    require(interpreter_.layer_name(layer) != nullptr, "a layer has no name");
  }
  void after(Layer layer) override { look_at(interpreter_.layer_output(layer)); }

 private:
  const Interpreter& interpreter_;
};

void invoke(Interpreter& interpreter, std::minstd_rand& random) {
  for (int i = 0; i < interpreter.input_count(); ++i) {
    const Tensor input = interpreter.input(i);
    std::fill_n(static_cast<uint8_t*>(input.raw()), input.bytes(), random());
    input.set(0, static_cast<float>(random() % 8));
  }
  Onlooker onlooker(interpreter);
  require_explained(interpreter, interpreter.invoke(&onlooker));
  for (int i = 0; i < interpreter.output_count(); ++i) look_at(interpreter.output(i));
}

// Within an arena, ASan cannot tell one tensor from the next. execute() fences each step in.
bool run_fenced(host::Bytes model, Options options, std::minstd_rand& random) {
  const host::Program program = host::lower(model, native_isas(), options);
  const auto fault = host::find_plan_fault(program);
  require(!fault, "the plan is wrong: " + fault.value_or(""));
  if (!is_quick(program)) return false;
  audit::execute(program, draw_inputs(program, random));
  return true;
}

}  // namespace

bool is_quick(const host::Program& program) {
  int64_t macs = 0;
  for (const host::ProgramLayer& layer : program.layers) macs += std::min(layer.macs, kMostMacs);
  return macs < kMostMacs && program.arena_bytes <= kMostArenaBytes;
}

std::vector<audit::Tensors> draw_inputs(const host::Program& program, std::minstd_rand& random) {
  std::vector<audit::Tensors> invocations(2);
  for (audit::Tensors& tensors : invocations) {
    for (const host::ProgramTensor& input : program.inputs) {
      const size_t width = std::max(type_bits(input.type) / 8, 1);
      const auto kind = random() % 3;
      Blob& values = tensors.emplace_back(input.bytes);
      for (size_t at = 0; at + width <= values.size(); at += width) {
        uint8_t* const element = &values[at];
        if (kind == 0 || input.type == Type::kBool) {
          element[0] = random() % 2;
        } else if (kind == 1) {
          std::generate_n(element, width, std::ref(random));
        } else {  // The least or the greatest integer, -1 or 0.
          std::fill_n(element, width, random() % 2 * 0xFF);
          element[width - 1] ^= random() % 2 * 0x80;
        }
      }
    }
  }
  return invocations;
}

void fuzz_load(std::string_view file) {
  std::minstd_rand random = choices_for(file);
  Options options;
  options.kernels = static_cast<Kernels>(random() % 3);
  options.keep = random() % 2 == 0 ? Keep::kOutputs : static_cast<Keep>(random() % 4);
  options.loop_limit = 4;

  // Each block ends where its allocation does.
  const size_t misalignment = random() % 4 == 0 ? random() % 16 : 0;
  Blob copy(misalignment + file.size());
  std::copy(file.begin(), file.end(), copy.data() + misalignment);
  const host::Bytes model(copy.data() + misalignment, file.size());

  IdleAccelerator accelerator(random());
  Accelerator* const accelerators[] = {&accelerator};
  Placement placement;
  Blob workspace;
  if (random() % 6 == 0) {
    workspace = Blob(std::min(Placement::workspace_bytes(model), kMostArenaBytes));
    const Status status = placement.place(model, accelerators, span_of(workspace));
    require_explained(placement, status);
    if (status != Status::kOk) return;
  }

  Interpreter interpreter;
  Blob arena(random() % 2 == 0 ? kMostArenaBytes : random() % 2048);
  Blob shared(random() % 8 == 0 ? 1 + random() % 4096 : 0);
  const auto load = [&] {
    Options placed = options;
    placed.shared_arena = span_of(shared);
    if (!workspace.empty()) placed.placement = &placement;
    const Status status = interpreter.load(model, all_operators(), span_of(arena), placed);
    require_explained(interpreter, status);
    return status;
  };
  if (load() == Status::kArenaTooSmall && interpreter.arena_bytes() != 0 &&
      interpreter.arena_bytes() + interpreter.shared_arena_bytes() <= kMostArenaBytes) {
    arena = Blob(interpreter.arena_bytes());
    if (!shared.empty()) shared = Blob(std::max<size_t>(interpreter.shared_arena_bytes(), 1));
    require(load() != Status::kArenaTooSmall, "the arena that was asked for is too small");
  }
  if (interpreter.reset() != Status::kOk) {
    require(interpreter.invoke() == Status::kNotLoaded, "a failed load can be invoked");
    return;
  }
  if (!run_fenced(model, options, random)) return;

  invoke(interpreter, random);
  const File view = {model.data(), static_cast<uint32_t>(model.size()), false};
  const Model stored(view);
  for (int32_t i = 0; i < std::min(stored.signature_count(), 3); ++i) {
    if (interpreter.select(stored.signature(i).name()) == Status::kOk) invoke(interpreter, random);
  }
  for (int32_t i = 0; i < stored.subgraph(0).tensor_count(); ++i) look_at(interpreter.tensor(i));
}

}  // namespace midge::fuzz
