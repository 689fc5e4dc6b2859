// Training leaves some channels dead: their weights are zero, or their ReLU never opens. Bounds on
// each channel's values are carried forwards to find those. Then, from the last layer backwards,
// a channel goes if every convolution that it reaches ignores it or can add it to its bias.
#include <algorithm>
#include <functional>
#include <map>

#include "compiler/passes/passes.h"
#include "compiler/queries/conv_step.h"
#include "compiler/queries/pool_step.h"
#include "compiler/queries/uses.h"

namespace midge::host {
namespace {

using Params = ConvParams<int8_t>;

// Kernels are fastest on whole words of channels.
constexpr int32_t kChannelMultiple = 4;

struct Bounds {
  int32_t low = INT8_MIN;
  int32_t high = INT8_MAX;

  bool is_constant() const { return low == high; }
};

bool is_full_conv(const ProgramStep& step) {
  return step.is<Conv<ConvInt8>>() && step.params<Params>().groups == 1 &&
         has_constant_filter(step);
}
bool is_depthwise(const ProgramStep& step) {
  return step.is<Depthwise<ConvInt8>>() && has_constant_filter(step) &&
         step.params<Params>().in_channels == step.params<Params>().out_channels;
}
bool is_pool(const ProgramStep& step) {
  return step.is<AveragePool<int8_t>>() || step.is<MaxPool<int8_t>>();
}

int32_t input_channels(const ProgramStep& step) {
  return is_pool(step) ? step.params<PoolParams<int8_t>>().channels
                       : step.params<Params>().in_channels;
}

std::vector<int32_t> bias_of(const Program& program, const ProgramStep& conv) {
  std::vector<int32_t> bias = program.values<int32_t>(conv.operands[kConvBias]);
  bias.resize(conv.params<Params>().out_channels);
  return bias;
}

// Of values laid out as [any][keep.size()][run], those whose middle index is kept.
template <class T>
std::vector<T> select(const std::vector<T>& values, const std::vector<bool>& keep, size_t run = 1) {
  std::vector<T> kept;
  for (size_t i = 0; i < values.size(); ++i) {
    if (keep[i / run % keep.size()]) kept.push_back(values[i]);
  }
  return kept;
}

class ChannelRemover {
 public:
  explicit ChannelRemover(Program& program) : program_(program), uses_(program) {}

  void run() {
    for (ProgramStep& step : program_.steps) {
      if (is_full_conv(step) || is_depthwise(step)) bound_conv(step);
      if (is_pool(step)) bound_pool(step);
    }
    for (auto step = program_.steps.rbegin(); step != program_.steps.rend(); ++step) {
      if (is_full_conv(*step)) trim(*step);
    }
  }

 private:
  // The steps that a convolution's channels pass through, and those in which they end.
  struct Reach {
    std::vector<ProgramStep*> through;
    std::vector<ProgramStep*> ends;
  };

  std::vector<Bounds> input_bounds(const ProgramStep& step) const {
    const ProgramMemory& input = step.operands[0];
    const auto known = uses_.producer(input) ? bounds_.find(input.id) : bounds_.end();
    const auto channels = static_cast<size_t>(input_channels(step));
    return known != bounds_.end() && known->second.size() == channels
               ? known->second
               : std::vector<Bounds>(channels);
  }

  void record(const ProgramStep& step, std::vector<Bounds> bounds) {
    const ProgramMemory& output = step.operands[first_output(step)];
    if (uses_.producer(output)) bounds_[output.id] = std::move(bounds);
  }

  void bound_pool(const ProgramStep& step) {
    std::vector<Bounds> bounds = input_bounds(step);
    const Clamp<int8_t>& clamp = step.params<PoolParams<int8_t>>().clamp;
    for (Bounds& channel : bounds) channel = {clamp(channel.low), clamp(channel.high)};
    record(step, std::move(bounds));
  }

  // Also clears the weights of each channel that turns out constant, so that it uses no input.
  void bound_conv(ProgramStep& step) {
    const Params& p = step.params<Params>();
    std::vector<Bounds> inputs = input_bounds(step);
    for (Bounds& input : inputs) {
      input = {input.low - p.input_zero, input.high - p.input_zero};
      if (reads_padding(p.window)) input = {std::min(input.low, 0), std::max(input.high, 0)};
    }
    auto weights = program_.values<int8_t>(step.operands[kConvWeights]);
    std::vector<int32_t> bias = bias_of(program_, step);
    const MultiplierTable multipliers(program_.data(step.operands[kConvTable]),
                                      p.multiplier_count());
    const bool depthwise = is_depthwise(step);
    const size_t depth = p.depth();

    std::vector<Bounds> outputs;
    for (int32_t channel = 0; channel < p.out_channels; ++channel) {
      const auto weight = [&](size_t k) -> int8_t& {
        return weights[depthwise ? k * p.out_channels + channel : channel * depth + k];
      };
      int64_t low = bias[channel];
      int64_t high = low;
      for (size_t k = 0; k < depth; ++k) {
        const Bounds& input = inputs[depthwise ? channel : k % inputs.size()];
        low += std::min(weight(k) * input.low, weight(k) * input.high);
        high += std::max(weight(k) * input.low, weight(k) * input.high);
      }
      outputs.push_back(bound_output(p, multipliers[channel], low, high));
      if (!outputs.back().is_constant()) continue;
      for (size_t k = 0; k < depth; ++k) weight(k) = 0;
      bias[channel] = saturate<int32_t>(low);
    }
    if (std::any_of(outputs.begin(), outputs.end(), std::mem_fn(&Bounds::is_constant))) {
      step.operands[kConvWeights] = program_.add_constant(weights);
      step.operands[kConvBias] = program_.add_constant(bias);
    }
    record(step, std::move(outputs));
  }

  // Rescaling never decreases, so the ends of the sum give the ends of the result.
  static Bounds bound_output(const Params& p, Multiplier by, int64_t low, int64_t high) {
    // With room for the left shift and the zero point, nothing wraps around.
    if (std::max(-low, high) > (INT32_MAX - UINT8_MAX) >> std::max(by.shift, 0)) return {};
    const auto finish = [&](int64_t sum) -> int32_t {
      return p.clamp(rescale(static_cast<int32_t>(sum), by) + p.output_zero);
    };
    return {finish(low), finish(high)};
  }

  bool follow(const ProgramStep& producer, Reach& reach) {
    const int32_t channels = producer.params<Params>().out_channels;
    std::vector<ProgramMemory> pending = {producer.operands[kConvOutput]};
    while (!pending.empty()) {
      const ProgramMemory tensor = pending.back();
      pending.pop_back();
      if (!uses_.producer(tensor) || uses_.is_output(tensor)) return false;
      for (const size_t at : uses_.readers(tensor)) {
        ProgramStep& reader = program_.steps[at];
        const bool passes = is_depthwise(reader) || is_pool(reader);
        if (!passes && !is_full_conv(reader)) return false;
        if (!(reader.operands[0] == tensor) || input_channels(reader) != channels) return false;
        (passes ? reach.through : reach.ends).push_back(&reader);
        if (passes) pending.push_back(reader.operands[first_output(reader)]);
      }
    }
    return true;
  }

  void keep_what_is_needed(const ProgramStep& end, std::vector<bool>& keep) const {
    const Params& p = end.params<Params>();
    const std::vector<Bounds> inputs = input_bounds(end);
    const auto weights = program_.values<int8_t>(end.operands[kConvWeights]);
    // Padding is the zero point, so another constant would count differently at the border.
    const bool padded = reads_padding(p.window);
    for (size_t i = 0; i < weights.size(); ++i) {
      const Bounds& input = inputs[i % keep.size()];
      const bool folds = input.is_constant() && (!padded || input.low == p.input_zero);
      if (weights[i] != 0 && !folds) keep[i % keep.size()] = true;
    }
  }

  void trim(ProgramStep& producer) {
    Reach reach;
    if (!follow(producer, reach)) return;
    const int32_t channels = producer.params<Params>().out_channels;
    std::vector<bool> keep(channels);
    for (const ProgramStep* end : reach.ends) keep_what_is_needed(*end, keep);
    auto count = static_cast<int32_t>(std::count(keep.begin(), keep.end(), true));
    for (size_t i = 0; i < keep.size() && (count == 0 || count % kChannelMultiple != 0); ++i) {
      if (!keep[i]) ++count;
      keep[i] = true;
    }
    if (count == channels) return;

    const auto shrink = [&](ProgramMemory& memory) {
      memory.bytes = memory.bytes / channels * count;
    };
    for (ProgramStep* end : reach.ends) {
      drop_inputs(*end, keep, count);
      shrink(end->operands[0]);
    }
    for (ProgramStep* step : reach.through) shrink(step->operands[0]);
    reach.through.push_back(&producer);
    for (ProgramStep* step : reach.through) {
      drop_outputs(*step, keep, count);
      ProgramMemory& output = step->operands[first_output(*step)];
      shrink(output);
      program_.buffers[output.id].bytes = output.bytes;
    }
  }

  void drop_inputs(ProgramStep& end, const std::vector<bool>& keep, int32_t count) {
    auto& p = end.params<Params>();
    const std::vector<Bounds> inputs = input_bounds(end);
    const auto weights = program_.values<int8_t>(end.operands[kConvWeights]);
    std::vector<int32_t> bias = bias_of(program_, end);
    for (size_t i = 0; i < weights.size(); ++i) {
      if (keep[i % keep.size()]) continue;
      int32_t& sum = bias[i / p.depth()];
      sum = wrapping_add<int32_t>(sum, weights[i] * (inputs[i % keep.size()].low - p.input_zero));
    }
    end.operands[kConvWeights] = program_.add_constant(select(weights, keep));
    end.operands[kConvBias] = program_.add_constant(bias);
    p.in_channels = count;
  }

  void drop_outputs(ProgramStep& step, const std::vector<bool>& keep, int32_t count) {
    if (is_pool(step)) {
      step.params<PoolParams<int8_t>>().channels = count;
      return;
    }
    auto& p = step.params<Params>();
    const bool depthwise = is_depthwise(step);
    const auto weights = program_.values<int8_t>(step.operands[kConvWeights]);
    step.operands[kConvWeights] =
        program_.add_constant(select(weights, keep, depthwise ? 1 : p.depth()));
    step.operands[kConvBias] = program_.add_constant(select(bias_of(program_, step), keep));
    if (p.per_channel) {
      const std::vector<Multiplier> kept = select(multipliers_of<int8_t>(program_, step), keep);
      ConvConstants<ConvInt8> constants = {};
      constants.multipliers = kept.data();
      std::vector<uint8_t> table(MultiplierTable::bytes(count));
      MultiplierTable::fill(constants, count, table.data());
      step.operands[kConvTable] = program_.add_constant(table);
    }
    p.out_channels = count;
    if (depthwise) p.in_channels = p.groups = count;
  }

  Program& program_;
  const Uses uses_;
  std::map<int, std::vector<Bounds>> bounds_;
};

}  // namespace

void remove_idle_channels(Program& program) { ChannelRemover(program).run(); }

}  // namespace midge::host
