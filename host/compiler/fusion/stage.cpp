#include "compiler/fusion/stage.h"

#include <algorithm>

#include "compiler/queries/conv_step.h"
#include "compiler/queries/elementwise_step.h"
#include "compiler/queries/pool_step.h"
#include "compiler/queries/uses.h"
#include "midge/kernels/fusion/row_pipeline.h"
#include "midge/kernels/reduce/reducers.h"

namespace midge::host {
namespace {

constexpr int32_t kLeastPixels = 4;
constexpr int64_t kExtraCyclesPerDenseMac = 5;

WindowAxis one_to_one(int32_t rows) { return {rows, rows, 1, 1, 1, 0}; }

// Whether the one window of a layer has every pixel as a tap, in order.
bool covers_image(const Window& window) {
  const auto covers = [](const WindowAxis& axis) {
    return axis.output == 1 && axis.padding == 0 && axis.kernel == axis.input &&
           axis.extent() == axis.kernel;
  };
  return window.batches == 1 && covers(window.y) && covers(window.x);
}

Window& window_of(ProgramStep& step) {
  return step.kernel->reflection->window_of(step.raw_params());
}

std::optional<Stage> window_stage(ProgramStep step) {
  const Window window = window_of(step);
  const WindowAxis y = window.y;
  // A band must have some input.
  if (window.batches != 1 || y.origin(0) + y.extent() <= 0 || y.origin(y.output - 1) >= y.input)
    return std::nullopt;
  Stage stage = {std::move(step), {0}, y, divide_up(kLeastPixels, window.x.output)};
  stage.narrow = [y](ProgramStep& band, Rows rows) {
    const Rows input = input_rows(y, rows);
    WindowAxis& axis = window_of(band).y;
    axis.input = input.count();
    axis.output = rows.count();
    axis.padding = input.begin - y.origin(rows.begin);
  };
  return stage;
}

std::optional<Stage> elementwise_stage(const ProgramStep& step, int32_t rows) {
  const int32_t size = outer_size(step);
  if (size == 0 || size % rows != 0) return std::nullopt;
  Stage stage = {step, {}, one_to_one(rows)};
  for (size_t i = 0; i < first_output(step); ++i) {
    if (!follows_output(step, i)) continue;
    // Generated code cannot step through a constant.
    if (!step.operands[i].is_buffer()) return std::nullopt;
    stage.streamed.push_back(i);
  }
  stage.narrow = [per_row = size / rows](ProgramStep& band, Rows some) {
    set_outer_size(band, per_row * some.count());
  };
  return stage;
}

// The kernel's Params say where its band begins, and its count of elements.
template <class Kernel>
Stage reducing_stage(ProgramStep band, ProgramStep finish, int32_t elements, int32_t rows) {
  Stage stage = {std::move(band), {0}, one_to_one(rows)};
  stage.finish = std::move(finish);
  stage.narrow = [per_row = elements / rows](ProgramStep& step, Rows some) {
    step.params<typename Kernel::Params>().begin = per_row * some.begin;
    step.params<typename Kernel::Params>().count = per_row * some.count();
  };
  return stage;
}

class StageFinder {
 public:
  explicit StageFinder(Program& program)
      : program_(program), uses_(program), stages_(program.steps.size()) {}

  std::vector<std::optional<Stage>> run() {
    for (size_t at = 0; at < stages_.size(); ++at) stages_[at] = stage_for(program_.steps[at]);
    // An element-wise step with no rows before it, such as a QUANTIZE, takes those after it.
    for (size_t at = stages_.size(); at-- > 0;) {
      const ProgramStep& step = program_.steps[at];
      if (stages_[at] || !is_elementwise(step)) continue;
      const ProgramMemory& output = step.operands[first_output(step)];
      if (!uses_.producer(output) || uses_.readers(output).empty()) continue;
      const std::optional<Stage>& reader = stages_[uses_.readers(output).front()];
      if (reader) stages_[at] = elementwise_stage(step, reader->y.input);
    }
    return std::move(stages_);
  }

 private:
  // The rows in which one of the step's inputs is made, or 0.
  int32_t rows_of_input(const ProgramStep& step) const {
    for (size_t i = 0; i < first_output(step); ++i) {
      const std::optional<size_t> producer = uses_.producer(step.operands[i]);
      if (!producer || !stages_[*producer] || stages_[*producer]->finish) continue;
      if (stages_[*producer]->y.output > 1) return stages_[*producer]->y.output;
    }
    return 0;
  }

  std::optional<Stage> stage_for(const ProgramStep& step) {
    const ProgramStep& portable = *step.portable;
    const int32_t rows = rows_of_input(portable);
    if (is_elementwise(step)) return rows > 0 ? elementwise_stage(step, rows) : std::nullopt;

    std::optional<Stage> stage;
    visit_conv(portable, [&](auto /*kernel*/, auto types) {
      stage = dense_stage<typename decltype(types)::Is>(portable, rows);
      if (!stage) stage = window_stage(step);
    });
    visit_pool(portable, [&](auto kernel, auto value) {
      using Value = typename decltype(value)::Is;
      const auto& p = portable.params<PoolParams<Value>>();
      const WholeImage<typename decltype(kernel)::Is, Value> op = {p.window.taps(), p.clamp};
      if (covers_image(p.window))
        stage = partials_stage(portable, op, p.window.taps(), p.channels, rows);
      if (!stage) stage = window_stage(step);
    });
    if (!stage) stage = reduce_stage<QuantizedSum<int8_t>>(portable, rows);
    if (!stage) stage = reduce_stage<QuantizedSum<int16_t>>(portable, rows);
    if (!stage) stage = reduce_stage<Mean<float>>(portable, rows);
    return stage;
  }

  template <class Op>
  std::optional<Stage> reduce_stage(const ProgramStep& step, int32_t rows) {
    if (!step.is<Reduce<Op>>()) return std::nullopt;
    const auto& p = step.params<typename Reduce<Op>::Params>();
    if (!p.shape.is_simple() || p.shape.outer(Reduction::kKept) != 1) return std::nullopt;
    return partials_stage(step, p.op, p.shape.length(), p.shape.width(), rows);
  }

  template <class Op>
  std::optional<Stage> partials_stage(const ProgramStep& step, const Op& op, int32_t pixels,
                                      int32_t channels, int32_t rows) {
    if (rows == 0 || pixels % rows != 0) return std::nullopt;
    const ProgramMemory partials = program_.add_buffer(channels * sizeof(typename Op::Partial));
    return reducing_stage<ReduceBand<Op>>(
        ProgramStep::of<ReduceBand<Op>>({0, 0, channels, op}, {step.operands[0], partials},
                                        step.layer),
        ProgramStep::of<FinishReduce<Op>>({channels, op}, {partials, step.operands[1]}, step.layer),
        pixels * channels, rows);
  }

  template <class Types>
  std::optional<Stage> dense_stage(const ProgramStep& step, int32_t rows) {
    const auto& p = step.params<ConvParams<typename Types::Value>>();
    if (!step.is<Conv<Types>>() || p.groups != 1 || !covers_image(p.window) || rows == 0 ||
        p.depth() % rows != 0) {
      return std::nullopt;
    }
    const std::vector<ProgramMemory>& operands = step.operands;
    const ProgramMemory sums = program_.add_buffer(p.out_channels * sizeof(typename Types::Sum));
    Stage stage = reducing_stage<DenseBand<Types>>(
        ProgramStep::of<DenseBand<Types>>(
            {0, 0, p}, {operands[kConvInput], operands[kConvWeights], sums}, step.layer),
        ProgramStep::of<FinishDense<Types>>(
            p, {sums, operands[kConvBias], operands[kConvTable], operands[kConvOutput]},
            step.layer),
        p.depth(), rows);
    stage.extra_cycles = kExtraCyclesPerDenseMac * p.depth() * p.out_channels;
    return stage;
  }

  Program& program_;
  const Uses uses_;
  std::vector<std::optional<Stage>> stages_;
};

}  // namespace

std::vector<std::optional<Stage>> find_stages(Program& program) {
  return StageFinder(program).run();
}

}  // namespace midge::host
