// What an operator's prepare function works with. It checks the node, gives each output its shape,
// and emits the steps that compute it:
//
//   Status prepare_scale(Node& node) {
//     MIDGE_TRY(node.expect_operands(1, 1, 1));
//     const Operand input = node.input(0), output = node.output(0);
//     MIDGE_TRY(node.expect_type(Type::kFloat32, input, output));
//     MIDGE_TRY(node.define(output, input.shape()));
//     return node.emit<Scale>({input.count(), 2.0F}, input, output);
//   }
//
// The interpreter and the compiler call the same function. When every input is constant, the steps
// may run at once, which is how shape arithmetic is folded.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/kernels/core/isa.h"
#include "midge/loader/error.h"
#include "midge/loader/operand.h"
#include "midge/loader/step.h"
#include "midge/model/model.h"

namespace midge {

class Graph;
class Loader;

// A microcontroller has no RAM for a second copy of the weights, so its firmware leaves out the
// kernels that would need one, and Kernels::kPacked means Kernels::kTuned there.
#if defined(MIDGE_REFLECTION) || MIDGE_BUILDS_X86 || MIDGE_BUILDS_NEON
constexpr bool kPacksAtLoad = true;
#else
constexpr bool kPacksAtLoad = false;
#endif

class Node {
 public:
  // --- What the file says

  int input_count() const { return decoding() ? 1 : inputs_.size(); }
  int output_count() const { return decoding() ? 1 : outputs_.size(); }
  // Absent past the last one, or where the file leaves it out.
  MIDGE_AT_LOAD Operand input(int index) const;
  Operand output(int index) const;
  StoredTensor intermediate(int index) const;
  Table options() const { return stored_.options(); }
  Vector<uint8_t> custom_options() const { return stored_.custom_options(); }

  // --- Checks. Each returns kOk, or records what is wrong and returns its status.

  // The first `least_inputs` must be present.
  MIDGE_AT_LOAD Status expect_operands(int least_inputs, int most_inputs, int outputs);
  MIDGE_AT_LOAD Status expect_rank(Operand operand, int rank);
  // These two pass over absent operands.
  template <class... Operands>
  Status expect_type(Type type, Operands... operands) {
    const Operand all[] = {operands...};
    return expect_type_of_each(type, all);
  }
  // One finite scale above zero, and a zero point within the type.
  template <class... Operands>
  Status expect_quantized(Operands... operands) {
    const Operand all[] = {operands...};
    return expect_each_quantized(all);
  }
  // The same for one operand, and gives them: each read of the file takes time.
  MIDGE_AT_LOAD Status read_affine(Operand operand, Affine& affine);
  // A constant of up to kMaxRank int32 or int64 values.
  MIDGE_AT_LOAD Status read_integers(Operand operand, Shape& values);

  // --- Failures, for MIDGE_REQUIRE. Any text must be a literal.

  Status bad_type(Operand operand) { return fail(Problem::kType, operand); }
  Status bad_shape(Operand operand) { return fail(Problem::kShape, operand); }
  Status bad_quantization(Operand operand) { return fail(Problem::kQuantization, operand); }
  Status bad_value(Operand operand, Figure value);  // In a constant, such as an axis.
  MIDGE_AT_LOAD Status bad_option(const char* name, Figure value);
  Status not_constant(Operand operand) { return fail(Problem::kNotConstant, operand); }
  Status variable_shape(Operand operand) { return fail(Problem::kVariableShape, operand); }
  // For what none of these fits: a sentence or two, with the cause and the fix.
  Status unsupported(const char* explanation);

  // --- Outputs. Each must be defined once, in one of these ways.

  // Gives it a shape, and memory for steps to write. A shape that passes has no product of
  // dimensions, and no size in bytes, above kMaxBytes.
  MIDGE_AT_LOAD Status define(Operand output, const Shape& shape);
  // As the bytes of `source` from `offset` on, without a copy where that is safe. It keeps all of
  // `source` alive, so a small part of a large tensor is better copied.
  Status define_view(Operand output, const Shape& shape, Operand source, uint32_t offset = 0);
  // As define(), for steps that read nothing after they have begun to write, except for the input
  // at `moved_input`, which may be -1. They must first move that to its place in the output, as
  // memmove() does. A resource variable's next value is then made in the variable itself.
  Status define_update(Operand output, const Shape& shape, int moved_input);
  // As a constant, whose elements the caller now writes at `elements`.
  Status define_constant(Operand output, const Shape& shape, void*& elements);
  // With a first dimension that depends on data. `bound` has its greatest value, and a step writes
  // the true one to output.extent(), as an int32. An operator may only be given such a tensor if it
  // calls accept_bounded(), or has a rule in ops/bounded/. As a model's output it has the shape
  // `bound`, and Tensor::rows().
  Status define_bounded(Operand output, const Shape& bound);
  // The same, as the head or the tail of `source`, which is planned memory.
  Status define_bounded_view(Operand output, Operand source, Bound part);
  void accept_bounded(Bound up_to = Bound::kPadded) { accepted_bound_ = up_to; }
  Bound accepted_bound() const { return accepted_bound_; }

  // --- Memory. When there is none left, the load fails by itself.

  // For values that only this node's steps pass on. It starts out undefined.
  Memory scratch(int64_t bytes);
  // Lasts between invocations. A load or a reset repeats `pattern` over it.
  Memory state(int64_t bytes, uint32_t pattern = 0);
  // `count` constants, which `fill(T*)` writes. It is not called by a load that only measures.
  template <class T, class Fill>
  Memory table(int64_t count, Fill fill) {
    void* elements = nullptr;
    const Memory memory = reserve_table(count * static_cast<int64_t>(sizeof(T)), elements);
    if (elements != nullptr) fill(static_cast<T*>(elements));
    return memory;
  }
  Memory view(Memory whole, uint32_t offset, uint32_t bytes);

  // --- Steps

  // The instruction sets that kernels may use, and whether they may keep a copy of the weights.
  IsaSet isas() const;
  bool may_pack_weights() const;

  // Each of `operands` is an Operand or a Memory, in the order of Kernel::run().
  template <class Kernel, class... Operands>
  Status emit(const typename Kernel::Params& params, const Operands&... operands) {
    static_assert(sizeof...(Operands) == kernel_info<Kernel>().operand_count, "see Kernel::run()");
    Memory all[sizeof...(Operands) + 1] = {operands...};
    return emit_erased(kernel_info<Kernel>(), &params, all);
  }
  // The same with the variant of Portable that `tune` chooses; see emit_tuned().
  template <class Portable, class... Operands>
  Status emit_variant(Tune tune, const typename Portable::Params& params,
                      const Operands&... operands) {
    static_assert(sizeof...(Operands) == kernel_info<Portable>().operand_count,
                  "see Portable::run()");
    Memory all[] = {operands...};
    return emit_erased_variant(tune, &params, all);
  }
  // Copies all of `from` to the start of `to`.
  Status emit_copy(Memory from, Memory to);
  // Makes `part` the bytes of `whole` from `offset` on, if possible by having it computed there.
  Status emit_placement(Operand part, Operand whole, uint32_t offset);

  // --- For midge's own operators that reach beyond their node

  // May replace operands with aligned copies.
  MIDGE_AT_LOAD Status emit_erased(const KernelInfo& kernel, const void* params, Memory* operands);
  // The first half of defining an output. The caller then gives it memory.
  Status give_shape(Operand output, const Shape& shape);
  // The entry of the operator list that prepares the layer. Another may take its place beforehand.
  const Operator*& entry() { return operator_; }
  // Whether the layer's steps run during the load, and ways to decide that.
  bool is_folding() const { return folding_; }
  void forbid_folding() { folding_ = false; }
  void force_folding() { folding_ = true; }
  Graph& graph() const { return graph_; }
  Loader& loader() const;
  // True when the loader has called a decoder to expand another operator's input.
  bool decoding() const { return encoded_ != nullptr; }

 private:
  friend class Graph;

  // For a layer of the graph, at which the load then is.
  Node(Graph& graph, int32_t layer);
  // For work that the file does not list.
  explicit Node(Graph& graph) : graph_(graph) {}

  MIDGE_AT_LOAD Status expect_type_of_each(Type type, Span<const Operand> operands);
  MIDGE_AT_LOAD Status expect_each_quantized(Span<const Operand> operands);
  MIDGE_AT_LOAD Status fail(Problem problem, Operand operand, Figure wanted = 0, Figure found = 0);
  Memory reserve_table(int64_t bytes, void*& elements);
  Status emit_erased_variant(Tune tune, const void* params, Memory* operands);

  Graph& graph_;
  StoredOperator stored_;
  Vector<int32_t> inputs_;
  Vector<int32_t> outputs_;
  const Operator* operator_ = nullptr;
  const Operand* encoded_ = nullptr;
  bool decodes_ = false;  // Some input is encoded, and is expanded for this layer.
  bool folding_ = false;
  Bound accepted_bound_ = Bound::kExact;
};

}  // namespace midge
