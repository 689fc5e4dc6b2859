// Puts a front end's program together: first the steps of one frame, and then those that make an
// invocation's input from the frames that were kept.
#pragma once

#include <vector>

#include "inputs/frontend.h"
#include "midge/kernels/elementwise/unary.h"
#include "midge/ops/common/tuned.h"
#include "program/frontend_program.h"

namespace midge::host {

class FrontendBuilder {
 public:
  // The latest frames' bytes, as KeepFrame leaves them.
  struct Ring {
    ProgramMemory frames;
    ProgramMemory oldest;  // Absent if they are in the order of time.
  };

  FrontendBuilder(const Framing& framing, const FeatureForm& form);

  const ProgramMemory& samples() const { return frontend_.samples; }

  template <class T>
  ProgramMemory constant(const T* values, size_t count) {
    return frontend_.program.add_constant(std::vector<T>(values, values + count));
  }
  // As Node::table().
  template <class T, class Fill>
  ProgramMemory table(size_t count, Fill fill) {
    std::vector<T> values(count);
    fill(values.data());
    return frontend_.program.add_constant(values);
  }
  template <class T>
  ProgramMemory buffer(size_t count) {
    return frontend_.program.add_buffer(static_cast<uint32_t>(count * sizeof(T)));
  }
  template <class T>
  ProgramMemory state(size_t count) {
    return frontend_.program.add_state(static_cast<uint32_t>(count * sizeof(T)), 0);
  }

  template <class Kernel, class... Memories>
  void add(const typename Kernel::Params& params, const Memories&... operands) {
    static_assert(sizeof...(Memories) == kernel_info<Kernel>().operand_count, "see Kernel::run()");
    ProgramStep step = ProgramStep::of<Kernel>(params, {operands...}, {0, Step::kNoLayer});
    step.tune = &tuned_kernel<Kernel>;
    frontend_.program.steps.push_back(std::move(step));
  }

  // The result of an element-wise step.
  template <class Op>
  ProgramMemory mapped(const ProgramMemory& values, const Op& op) {
    const auto count = static_cast<int32_t>(values.bytes / sizeof(typename CallOf<Op>::Input));
    const ProgramMemory result = buffer<typename CallOf<Op>::Output>(count);
    add<Unary<Op>>({count, op}, values, result);
    return result;
  }
  // Floats in the form's type, and uint16s that are below 2^15 likewise.
  ProgramMemory stored(const ProgramMemory& reals);
  ProgramMemory widened(const ProgramMemory& integers);

  // Ends the steps of a frame.
  Ring keep(const ProgramMemory& frame);
  // `features` are in the form's type.
  FrontendProgram finish(const Ring& features);

 private:
  FeatureForm form_;
  FrontendProgram frontend_;
};

}  // namespace midge::host
