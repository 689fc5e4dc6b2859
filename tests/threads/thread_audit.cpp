// thread_audit MODEL...: checks that threads change no byte of any model's outputs.
//
// Every step that can be divided is, however short. It prints the kernels that were, one to a line.
#include <fmt/core.h>

#include <cstring>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "formats/model_file.h"
#include "load/arena.h"
#include "midge/base/memory.h"
#include "midge/error.h"
#include "midge/kernels/control/control_flow.h"
#include "midge/kernels/core/cpu.h"
#include "midge/loader/load.h"
#include "midge/operators.h"
#include "program/kernel_name.h"
#include "session/threads.h"

namespace midge::host {
namespace {

using Blob = std::vector<uint8_t>;

class Recorder final : public WorkSharer {
 public:
  Recorder(int threads, std::set<std::string>& names) : threads_(threads, 1), names_(names) {}

  const KernelInfo& share(const KernelInfo& kernel, const void* params) override {
    const KernelInfo& chosen = threads_.share(kernel, params);
    if (&chosen != &kernel) names_.insert(kernel_name(kernel));
    return chosen;
  }

 private:
  Threads threads_;
  std::set<std::string>& names_;
};

// A load with a sharer of the test's own, which Session does not offer.
class Machine {
 public:
  Machine(const Blob& model, Kernels kernels, WorkSharer* sharer) {
    Options options;
    options.kernels = kernels;
    const Bytes file(model.data(), model.size());
    arena_.load(file, loaded_, [&](Span<uint8_t> memory) {
      LoadRequest request = make_request(file, all_operators(), memory, options, native_isas());
      request.sharer = sharer;
      return load_model(request, loaded_);
    });
    for (Ref next = loaded_.first_state; next; next = at<StateHeader>(next)->next) {
      StateHeader* header = at<StateHeader>(next);
      auto* bytes = reinterpret_cast<uint8_t*>(header + 1);
      for (uint32_t i = 0; i < header->bytes; i += 4) store_unaligned(bytes + i, header->pattern);
    }
  }

  // Draws the inputs, and returns all the outputs. A failed invocation has none.
  Blob invoke(std::mt19937& random) {
    const Entry& entry = *at<Entry>(loaded_.selected);
    const Endpoint* endpoints = at<Endpoint>(entry.endpoints);
    for (int i = 0; i < entry.input_count; ++i) draw(endpoints[i].record, random);
    Blob outputs;
    if (!run_steps(entry.first_step)) return outputs;
    for (int i = 0; i < entry.output_count; ++i) {
      const Span<uint8_t> bytes = bytes_of(endpoints[entry.input_count + i].record);
      outputs.insert(outputs.end(), bytes.begin(), bytes.end());
    }
    return outputs;
  }

 private:
  template <class T>
  T* at(Ref ref) const {
    return loaded_.addresses.at<T>(ref);
  }

  Span<uint8_t> bytes_of(const TensorRecord& tensor) const {
    if (!tensor.data) return {};
    size_t bits = type_bits(tensor.type);
    for (int axis = 0; axis < tensor.rank; ++axis) {
      bits *= load_unaligned<int32_t>(at<void>(tensor.shape), axis);
    }
    return {at<uint8_t>(tensor.data), bits / 8};
  }

  void draw(const TensorRecord& tensor, std::mt19937& random) const {
    const Span<uint8_t> bytes = bytes_of(tensor);
    const size_t size = std::max(type_bits(tensor.type) / 8, 1);
    for (size_t i = 0; i < bytes.size(); i += size) {
      const auto real = static_cast<float>(random() % 4096) / 2048 - 1;
      // Wider integers are likely to be indices or counts.
      const uint64_t bits[2] = {size <= 2 ? random() : random() % 2};
      std::memcpy(&bytes[i], tensor.type == Type::kFloat32 ? static_cast<const void*>(&real) : bits,
                  size);
    }
  }

  bool run_steps(Ref next) const {
    while (next) {
      Step& step = *at<Step>(next);
      const Outcome outcome = step.kernel->run(step.params(), loaded_.addresses, step.operands());
      if (outcome > Outcome::kJump) return false;
      next = outcome == Outcome::kDone
                 ? step.next
                 : Ref(Region::kTable, static_cast<const Jump::Params*>(step.params())->target);
    }
    return true;
  }

  Arena arena_;
  LoadedModel loaded_;
};

Blob outputs_of(const Blob& model, Kernels kernels, WorkSharer* sharer) {
  Machine machine(model, kernels, sharer);
  std::mt19937 random(1);
  Blob outputs = machine.invoke(random);
  const Blob second = machine.invoke(random);
  outputs.insert(outputs.end(), second.begin(), second.end());
  return outputs;
}

void audit(const Blob& model, std::set<std::string>& divided) {
  for (const Kernels kernels : {Kernels::kPacked, Kernels::kTuned, Kernels::kPortable}) {
    const Blob expected = outputs_of(model, kernels, nullptr);
    for (const int threads : {2, 3, 7}) {
      Recorder recorder(threads, divided);
      if (outputs_of(model, kernels, &recorder) == expected) continue;
      throw Error(fmt::format("it differs on {} threads, with Kernels({})", threads,
                              static_cast<int>(kernels)));
    }
  }
}

}  // namespace
}  // namespace midge::host

int main(int argc, char** argv) {
  std::set<std::string> divided;
  int failed = 0;
  for (int i = 1; i < argc; ++i) {
    try {
      midge::host::audit(midge::host::read_model(argv[i]), divided);
    } catch (const std::exception& error) {
      fmt::print(stderr, "FAIL {}: {}\n", argv[i], error.what());
      ++failed;
    }
  }
  for (const std::string& name : divided) fmt::print("{}\n", name);
  return failed == 0 && argc > 1 ? 0 : 1;
}
