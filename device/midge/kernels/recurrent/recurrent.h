// The cells of recurrent layers. They hold the order of the work, and leave the numbers to a `Math`
// from recurrent_float.h or recurrent_fixed.h, which is part of their Params. A Math has the types
//
//   Value                    of the input, the output and the hidden state
//   Cell                     of the gates, the cell state and the layer norm's weights
//   Weight, Peephole, Bias   of the other parameters
//   Factor                   what one matrix's sums are scaled by
//
// No size is zero, but for the number of batches or steps and an absent auxiliary input's.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/numeric.h"
#include "midge/kernels/core/isa.h"
#include "midge/kernels/core/kernel.h"
#include "midge/kernels/core/work.h"

namespace midge {

struct Sequence {
  int32_t batches;
  int32_t steps;
  int32_t input_size;
  int32_t aux_size;
  int32_t output_size;
  // The two directions of a bidirectional layer may write side by side in one tensor.
  int32_t output_stride;
  int32_t output_offset;
  bool time_major;
  bool backwards;
  MIDGE_FIELDS(batches, steps, input_size, aux_size, output_size, output_stride, output_offset,
               time_major, backwards)

  // Which row of the inputs and of the output a step works on.
  int32_t row(int32_t batch, int32_t step) const {
    const int32_t time = backwards ? steps - 1 - step : step;
    return time_major ? time * batches + batch : batch * steps + time;
  }
};

// The vectors that feed a gate.
enum GateFeed { kInputFeed, kAuxFeed, kHiddenFeed, kFeedCount };

enum LstmGate { kInputGate, kForgetGate, kCandidateGate, kOutputGate, kGateCount };

template <class Math>
struct GateWeights {
  const typename Math::Weight* matrices[kFeedCount];
  const typename Math::Bias* bias;
  const typename Math::Peephole* peephole;
  const typename Math::Cell* norm;
};

template <class Math, int kGates>
struct CellParams {
  Sequence sequence;
  int32_t cells;
  typename Math::Factor factors[kGates][kFeedCount];
  Math math;
  MIDGE_FIELDS(sequence, cells, factors, math)

  Work work() const {
    const Sequence& s = sequence;
    const int64_t steps = int64_t{s.batches} * s.steps;
    const int64_t depth = int64_t{s.input_size} + s.aux_size + s.output_size;
    // The quickest loops take four cells at a time, and whole words of the input.
    const auto gates = static_cast<double>(steps * kGates);
    return Work::of_sums(steps, int64_t{kGates} * cells, depth)
        .with(Work::kLoneTiles, cells % 4 != 0 ? gates : 0)
        .with(Work::kLoneRuns, cells % 4 != 0 ? gates * cells : 0)
        .with(Work::kGatheredInBytes, s.input_size % 4 != 0 ? gates * cells : 0);
  }

  // A step has read all of its row of the input before it writes its row of the output.
  int32_t output_lead(int operand) const {
    const Sequence& s = sequence;
    const bool is_in_order = !s.backwards && (!s.time_major || s.batches == 1);
    if (operand != 0 || !is_in_order || s.output_stride != s.output_size) return kNoOverlap;
    const int32_t gain = greater<int32_t>(s.output_size - s.input_size, 0);
    return s.batches * s.steps * gain * static_cast<int32_t>(sizeof(typename Math::Value));
  }

  // The scratch holds the gates, and then what the Math needs for one vector.
  int64_t scratch_bytes() const {
    const int32_t fed = greater(sequence.input_size, sequence.aux_size);
    const int32_t longest = greater(fed, greater(sequence.output_size, cells));
    return int64_t{sizeof(typename Math::Cell)} * kGates * cells + Math::spare_bytes(longest);
  }
};

namespace detail {

// Runs every step of every batch. Once a step's gates have their sums, advance(batch, state) turns
// them into the new hidden state. The sums come from Summer::accumulate().
template <class Product, class Summer, class Math, int kGates, class Advance,
          class Value = typename Math::Value>
void unroll(const CellParams<Math, kGates>& p, const GateWeights<Math>* gates, const Value* input,
            const Value* aux, Value* output, Value* hidden, typename Math::Cell* sums,
            Advance advance) {
  const Sequence& s = p.sequence;
  const int32_t sizes[] = {s.input_size, s.aux_size, s.output_size};
  for (int32_t batch = 0; batch < s.batches; ++batch, hidden += s.output_size) {
    for (int32_t step = 0; step < s.steps; ++step) {
      const int32_t row = s.row(batch, step);
      const Value* feeds[] = {input + row * s.input_size, aux + row * s.aux_size, hidden};
      memset(sums, 0, sizeof(*sums) * kGates * p.cells);
      for (int feed = 0; feed < kFeedCount; ++feed) {
        if (sizes[feed] == 0) continue;
        const auto vector = p.math.vector(feed, feeds[feed], sizes[feed], sums + kGates * p.cells);
        for (int g = 0; g < kGates; ++g) {
          if (gates[g].matrices[feed] == nullptr) continue;
          // Under a layer norm, the bias comes after it.
          const bool biased = feed == kInputFeed && gates[g].norm == nullptr;
          Summer::template accumulate<Product>(vector, gates[g].matrices[feed],
                                               biased ? gates[g].bias : nullptr, p.factors[g][feed],
                                               p.cells, sums + g * p.cells);
        }
      }
      advance(batch, hidden);
      memcpy(output + row * s.output_stride + s.output_offset, hidden,
             sizeof(Value) * s.output_size);
    }
  }
}

}  // namespace detail

// hidden = activation(weights · input + aux_weights · aux + recurrent_weights · hidden + bias)
template <class Math, class Product>
struct Rnn {
  using Params = CellParams<Math, 1>;
  using Weight = typename Math::Weight;
  static constexpr Isa kIsa = Product::kIsa;

  static Work work(const Params& p) { return p.work(); }
  static int32_t output_lead(const Params& p, int operand) { return p.output_lead(operand); }

  static void run(const Params& p, const float* input, const float* aux, const Weight* weights,
                  const Weight* aux_weights, const Weight* recurrent_weights, const float* bias,
                  float* output, float* hidden, float* scratch) {
    const GateWeights<Math> gate = {
        {weights, aux_weights, recurrent_weights}, bias, nullptr, nullptr};
    detail::unroll<Product, Math>(p, &gate, input, aux, output, hidden, scratch,
                                  [&](int32_t /*batch*/, float* state) {
                                    for (int32_t i = 0; i < p.cells; ++i) {
                                      state[i] = p.math.activation(scratch[i]);
                                    }
                                  });
  }
};

// The loops of an LSTM over its cells. A target may list a variant of them, which has no accepts()
// and serves beside the target's own Product.
template <class Math>
struct LstmCells {
  using Cell = typename Math::Cell;
  static constexpr Isa kIsa = Isa::kPortable;

  // Adds one matrix's part to the sums of a gate. `bias` may be null.
  template <class Product, class Vector>
  static void accumulate(const Vector& vector, const typename Math::Weight* weights,
                         const typename Math::Bias* bias, typename Math::Factor factor,
                         int32_t rows, Cell* sums) {
    Math::template accumulate<Product>(vector, weights, bias, factor, rows, sums);
  }

  // `gates` has the sums, as [kGateCount][cells]. These two may overwrite those that they use.
  // Only a Math with kHasExtras is ever `coupled`.
  static void update(const Math& math, int32_t cells, bool coupled, Cell* gates, Cell* cell) {
    for (int32_t i = 0; i < cells; ++i) {
      const Cell keep = Math::sigmoid(gates[kForgetGate * cells + i]);
      const Cell admit = coupled ? static_cast<Cell>(Math::kOne - keep)
                                 : Math::sigmoid(gates[kInputGate * cells + i]);
      cell[i] = math.blend(keep, cell[i], admit, gates[kCandidateGate * cells + i]);
    }
  }

  // `result` may be where the input gate is.
  static void read(const Math& math, int32_t cells, Cell* gates, const Cell* cell,
                   typename Math::Value* result) {
    const Cell* sums = gates + kOutputGate * cells;
    for (int32_t i = 0; i < cells; ++i) result[i] = math.emit(Math::sigmoid(sums[i]), cell[i]);
  }
};

// Without weights for the input gate, that gate is the complement of the forget gate. Peepholes,
// layer norms and the projection are optional too.
template <class Math, class Product, class Cells>
struct Lstm {
  using Params = CellParams<Math, kGateCount>;
  using Value = typename Math::Value;
  using Cell = typename Math::Cell;
  using W = typename Math::Weight;
  using P = typename Math::Peephole;
  using B = typename Math::Bias;
  static constexpr Isa kIsa = Product::kIsa;

  static Work work(const Params& p) { return p.work(); }
  static int32_t output_lead(const Params& p, int operand) { return p.output_lead(operand); }

  // A line for each gate: its three matrices, bias, peephole and layer norm.
  // clang-format off
  static void run(const Params& p, const Value* input, const Value* aux,
                  const W* xi, const W* ai, const W* hi, const B* bi, const P* pi, const Cell* ni,
                  const W* xf, const W* af, const W* hf, const B* bf, const P* pf, const Cell* nf,
                  const W* xc, const W* ac, const W* hc, const B* bc,              const Cell* nc,
                  const W* xo, const W* ao, const W* ho, const B* bo, const P* po, const Cell* no,
                  const W* projection, const B* projection_bias,
                  Value* output, Value* hidden, Cell* cell, Cell* scratch) {
    const GateWeights<Math> gates[] = {{{xi, ai, hi}, bi, pi, ni},
                                       {{xf, af, hf}, bf, pf, nf},
                                       {{xc, ac, hc}, bc, nullptr, nc},
                                       {{xo, ao, ho}, bo, po, no}};
    // clang-format on
    const auto advance = [&](int32_t batch, Value* state) {
      // Before a projection, the result waits where the input gate was.
      Value* result = projection != nullptr ? reinterpret_cast<Value*>(scratch) : state;
      update_cell(p, gates, scratch, cell + batch * p.cells);
      read_cell(p, gates[kOutputGate], scratch, cell + batch * p.cells, result);
      if constexpr (Math::kHasExtras) {
        if (projection == nullptr) return;
        p.math.template project<Product>(result, p.cells, projection, projection_bias,
                                         p.sequence.output_size, state,
                                         scratch + kGateCount * p.cells);
      }
    };
    detail::unroll<Product, Cells>(p, gates, input, aux, output, hidden, scratch, advance);
  }

 private:
  // Applies the gate's peephole and layer norm to its sums.
  static void refine([[maybe_unused]] const Params& p, [[maybe_unused]] int gate,
                     [[maybe_unused]] const GateWeights<Math>& weights,
                     [[maybe_unused]] const Cell* cell, [[maybe_unused]] Cell* scratch) {
    if constexpr (Math::kHasExtras) {
      Cell* sums = scratch + gate * p.cells;
      if (weights.peephole != nullptr) p.math.peep(gate, weights.peephole, cell, p.cells, sums);
      if (weights.norm != nullptr)
        p.math.normalize(gate, weights.norm, weights.bias, p.cells, sums);
    }
  }

  static void update_cell(const Params& p, const GateWeights<Math>* gates, Cell* scratch,
                          Cell* cell) {
    for (int g = 0; g < kOutputGate; ++g) refine(p, g, gates[g], cell, scratch);
    const bool coupled = gates[kInputGate].matrices[kInputFeed] == nullptr;
    Cells::update(p.math, p.cells, coupled, scratch, cell);
  }

  static void read_cell(const Params& p, const GateWeights<Math>& weights, Cell* scratch,
                        const Cell* cell, Value* result) {
    refine(p, kOutputGate, weights, cell, scratch);
    Cells::read(p.math, p.cells, scratch, cell, result);
  }
};

MIDGE_HEADER_OF(Rnn, LstmCells, Lstm)

}  // namespace midge
