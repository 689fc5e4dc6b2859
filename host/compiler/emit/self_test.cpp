#include "compiler/emit/self_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/text.h"
#include "compiler/emit/c_text.h"
#include "compiler/memory/plan.h"
#include "midge/base/self_test.h"
#include "midge/error.h"
#include "midge/interpreter.h"
#include "midge/kernels/core/cpu.h"
#include "midge/operators.h"
#include "program/firmware_inputs.h"
#include "program/listener.h"
#include "program/lower.h"

namespace midge::host {
namespace {

// Work is counted in products, and the limits keep `compile` quick. One saturated output can hide a
// fault, so a small model is run several times, on ever fainter noise.
constexpr double kMostWork = 4e9;
constexpr double kMostWorkToRepeat = 5e7;
constexpr int kMostRounds = 4;

constexpr size_t kMostSums = 256;
// Of an output's largest value. Where floats are quantised on the way, a last bit can tip a value
// by a whole step, and later layers make more of that.
constexpr double kTolerance = 0.01;
constexpr double kToleranceIfQuantised = 0.1;

// Nothing says which values a model takes: an integer may be an index or a divisor, and a real
// number may go to a square root. These are tried in order, until the model accepts one.
struct Attempt {
  int32_t least_integer;
  int32_t most_integer;
  bool only_positive;
};
constexpr Attempt kAttempts[] = {{0, 63, false}, {0, 1, false}, {0, 0, false}, {1, 1, true}};

bool is_real(Type type) {
  return type == Type::kFloat32 || type == Type::kFloat16 || type == Type::kFloat64 ||
         type == Type::kComplex64 || type == Type::kComplex128;
}

bool is_computed_real(const ProgramTensor& t) { return is_real(t.type) && !t.is_constant; }

// The functions of base/self_test.h for a type, and its name there.
struct Element {
  const char* name;
  size_t bytes;
  void (*fill)(void*, size_t, int32_t, int32_t, uint32_t&);
  double (*value_at)(const void*, size_t);
  double (*sum_of_run)(const void*, const self_test::Likeness&, size_t);
};

template <class T>
Element element(const char* name) {
  return {name, sizeof(T), self_test::fill<T>, self_test::value_at<T>, self_test::sum_of_run<T>};
}

// A complex number is two elements. Types without arithmetic of their own are plain bytes.
Element element_of(Type type) {
  switch (type) {
    case Type::kFloat16:
      return element<self_test::Half>("Half");
    case Type::kFloat32:
    case Type::kComplex64:
      return element<float>("float");
    case Type::kFloat64:
    case Type::kComplex128:
      return element<double>("double");
    case Type::kInt8:
      return element<int8_t>("int8_t");
    case Type::kInt16:
      return element<int16_t>("int16_t");
    case Type::kUint16:
      return element<uint16_t>("uint16_t");
    case Type::kInt32:
    case Type::kUint32:
      return element<int32_t>("int32_t");
    case Type::kInt64:
    case Type::kUint64:
      return element<int64_t>("int64_t");
    default:
      return element<uint8_t>("uint8_t");
  }
}

// The least and the most that self_test::fill() draws for an input.
std::pair<int32_t, int32_t> range_of(const ProgramTensor& input, const Attempt& attempt,
                                     int round) {
  const auto around = [&](int32_t zero, int32_t least, int32_t most) {
    zero = std::clamp(zero, least, most - 1);
    const int32_t reach = (most - least) >> (2 * round);
    return std::pair(attempt.only_positive ? zero + 1 : std::max(zero - reach, least),
                     std::min(zero + reach, most));
  };
  if (is_real(input.type)) return around(0, -1024, 1024);
  if (input.scale != 0) {
    if (input.type == Type::kInt8) return around(input.zero_point, INT8_MIN, INT8_MAX);
    if (input.type == Type::kUint8) return around(input.zero_point, 0, UINT8_MAX);
    if (input.type == Type::kInt16) return around(input.zero_point, INT16_MIN, INT16_MAX);
  }
  if (input.type == Type::kBool) return {attempt.least_integer, std::min(attempt.most_integer, 1)};
  return {attempt.least_integer, attempt.most_integer};
}

// Whether results may differ by chip. Converting between floats and integers rounds alike on all.
bool has_float_arithmetic(const Program& program) {
  return std::any_of(program.layers.begin(), program.layers.end(), [&](const ProgramLayer& layer) {
    return layer.name != "DEQUANTIZE" &&
           std::any_of(layer.outputs.begin(), layer.outputs.end(), is_computed_real);
  });
}

// By a layer of its own, or within one whose weights are quantised.
bool quantises_floats(const Program& program) {
  const auto is_quantised = [](const ProgramTensor& t) { return !is_real(t.type) && t.scale != 0; };
  return std::any_of(program.layers.begin(), program.layers.end(), [&](const ProgramLayer& layer) {
    return std::any_of(layer.inputs.begin(), layer.inputs.end(), is_computed_real) &&
           (std::any_of(layer.inputs.begin(), layer.inputs.end(), is_quantised) ||
            std::any_of(layer.outputs.begin(), layer.outputs.end(), is_quantised));
  });
}

// With each loop's body taken once. Moving a byte counts as several products.
double work_of(const Program& program) {
  double work = 1 + 8.0 * program.arena_bytes;
  for (const ProgramLayer& layer : program.layers) {
    work += static_cast<double>(layer.macs) + 100;
    for (const ProgramTensor& output : layer.outputs) work += 8.0 * output.bytes;
  }
  return work;
}

// Loops can lie no deeper than there are subgraphs with a loop.
int most_loop_depth(const Program& program) {
  std::set<int> subgraphs;
  for (const ProgramLayer& layer : program.layers) {
    if (layer.name == "WHILE") subgraphs.insert(layer.position.subgraph);
  }
  return static_cast<int>(subgraphs.size());
}

class SelfTest {
 public:
  SelfTest(const Program& program, std::string name, double work)
      : program_(program),
        name_(std::move(name)),
        is_exact_(!has_float_arithmetic(program)),
        tolerance_(quantises_floats(program) ? kToleranceIfQuantised : kTolerance),
        rounds_(work <= kMostWorkToRepeat ? kMostRounds
                : program.states.empty()  ? 1
                                          : 2),
        turns_(std::pow(kMostWork / work / rounds_, 1.0 / std::max(most_loop_depth(program), 1))) {}

  bool load(Bytes model, Options options) {
    // Only the portable kernels round floats alike on every host.
    options.kernels = is_exact_ ? Kernels::kTuned : Kernels::kPortable;
    options.loop_limit = static_cast<uint32_t>(std::min<double>(turns_, options.loop_limit));
    try {
      arena_.resize(lower(model, native_isas(), options).arena_bytes + kAlignment);
    } catch (const Error&) {
      return false;  // The compiler folds more than a load does, and so takes more models.
    }
    return net_.load(model, all_operators(), {arena_.data(), arena_.size()}, options) ==
           Status::kOk;
  }

  // Returns nothing if the model refuses the inputs.
  std::optional<std::string> print(const Attempt& attempt) {
    if (net_.reset() != Status::kOk) return std::nullopt;
    uint32_t seed = 1;
    std::string text = "  [[maybe_unused]] uint32_t seed = 1;\n";
    for (int round = 0; round < rounds_; ++round) {
      text += '\n';
      for (int i = 0; i < net_.input_count(); ++i) {
        if (!program_.streams(i)) text += print_fill(i, attempt, round, seed);
      }
      if (program_.stream) text += print_fill(program_.stream->input, attempt, round, seed);
      if (net_.invoke() != Status::kOk) return std::nullopt;
      text += fmt::format("  if (const int fault = {}_invoke(arena)) return fault;\n", name_);
      for (int i = 0; i < net_.output_count(); ++i) text += print_check(i);
    }
    if (program_.listener) {
      if (net_.reset() != Status::kOk) return std::nullopt;
      text += fmt::format("\n  {}_init(arena);\n", name_);
      for (int i = 0; i < net_.input_count(); ++i) {
        if (!listens_to(program_, i)) text += print_fill(i, attempt, 0, seed);
      }
      text += print_sound(seed);
      if (net_.invoke() != Status::kOk) return std::nullopt;
      for (int i = 0; i < net_.output_count(); ++i) text += print_check(i);
    }
    return text + fmt::format("  return {}_init(arena);\n", name_);
  }

 private:
  static constexpr size_t kAlignment = 16;

  // Also gives the interpreter the same values.
  std::string print_fill(size_t index, const Attempt& attempt, int round, uint32_t& seed) {
    const ProgramTensor& input = program_.inputs[index];
    const bool has_pixels = program_.streams(index) && program_.stream->camera;
    const Element element = element_of(has_pixels ? Type::kUint8 : input.type);
    const auto [least, most] = has_pixels ? std::pair<int32_t, int32_t>(0, UINT8_MAX >> round)
                                          : range_of(input, attempt, round);
    std::vector<uint8_t> values(has_pixels ? input.memory.bytes : input.bytes);
    element.fill(values.data(), values.size(), least, most, seed);
    values = model_values_of(program_, index, values);
    std::copy(values.begin(), values.end(),
              static_cast<uint8_t*>(net_.input(static_cast<int>(index)).raw()));
    if (!program_.streams(index)) {
      return fmt::format("  fill<{}>({}_input_{}(arena), {}, {}, {}, seed);\n", element.name, name_,
                         index, input.bytes, least, most);
    }
    return fmt::format(R"(  for (int y = 0; y < {0}; ++y) {{
    {1} row[{2}];
    fill<{1}>(row, sizeof row, {3}, {4}, seed);
    if (const int fault = {5}_feed_row(arena, row)) return fault;
  }}
)",
                       program_.stream->rows, element.name,
                       program_.stream->row_bytes / element.bytes, least, most, name_);
  }

  // Feeds noise until the first decision, and gives the interpreter its features.
  std::string print_sound(uint32_t& seed) {
    constexpr int32_t kPeak = 2048;
    const Listener& listener = *program_.listener;
    std::vector<int16_t> pcm(listener.frontend.framing.first_samples());
    self_test::fill<int16_t>(pcm.data(), pcm.size() * sizeof(int16_t), -kPeak, kPeak, seed);
    const std::vector<uint8_t> values =
        model_values_of(program_, listener.input, listener.frontend.run(pcm, 1));
    std::copy(values.begin(), values.end(),
              static_cast<uint8_t*>(net_.input(static_cast<int>(listener.input)).raw()));
    return fmt::format(R"(  for (int result = 0; result != {0}_DECIDED;) {{
    int16_t block[50];
    fill<int16_t>(block, sizeof block, -{2}, {2}, seed);
    const int16_t* samples = block;
    size_t count = sizeof block / sizeof block[0];
    result = {1}_feed_audio(arena, &samples, &count);
    if (result != 0 && result != {0}_DECIDED) return result;
  }}
)",
                       upper_case(name_), name_, kPeak);
  }

  std::string print_check(int index) const {
    const ProgramTensor& output = program_.outputs[index];
    const Tensor found = net_.output(index);
    const std::vector<uint8_t> values = program_.output_end(index).to_code(found.raw());
    const std::string function = fmt::format("{}_output_{}", name_, index);
    std::string text;
    if (output.is_bounded) {
      text = fmt::format("  if ({}_rows(arena) != {}) return 1;\n", function, found.rows());
    }
    if (is_exact_ || output.bytes == 0 || (!is_real(output.type) && output.scale == 0)) {
      return text + fmt::format("  if (hash({}(arena), {}) != {:#x}) return 1;\n", function,
                                output.bytes, self_test::hash(values.data(), output.bytes));
    }

    const Element element = element_of(output.type);
    const self_test::Likeness likeness = likeness_of(output, element, values.data());
    std::vector<std::string> sums;
    for (size_t first = 0; first < likeness.count; first += likeness.run) {
      sums.push_back(fmt::format("{:.6e}", element.sum_of_run(values.data(), likeness, first)));
    }
    return text + fmt::format(
                      "  {{\n    static constexpr double kSums[] = {{\n{}\n    }};\n"
                      "    if (!is_near<{}>({}(arena), {{{}, {}, {:.6e}, {:.2e}}}, kSums)) return "
                      "1;\n  }}\n",
                      wrap_list(sums, "        "), element.name, function, likeness.count,
                      likeness.run, likeness.stand_in, likeness.tolerance);
  }

  // The errors of a run's values are independent, so they grow as the root of their number.
  self_test::Likeness likeness_of(const ProgramTensor& output, const Element& element,
                                  const void* values) const {
    const size_t count = output.bytes / element.bytes;
    const size_t run = divide_up(count, kMostSums);
    const double zero = is_real(output.type) ? 0 : output.zero_point;
    double largest = 0;
    for (size_t i = 0; i < count; ++i) {
      const double size = std::abs(element.value_at(values, i) - zero);
      if (self_test::is_ordinary(size)) largest = std::max(largest, size);
    }
    const double least_error = is_real(output.type) ? 1e-6 : 1.5;  // One step, if quantised.
    const double error = std::max(largest * tolerance_, least_error);
    return {count, run, 2 * largest + 1, error * std::sqrt(static_cast<double>(run))};
  }

  const Program& program_;
  std::string name_;
  bool is_exact_;
  double tolerance_;
  int rounds_;
  double turns_;  // The most that a loop may take.
  std::vector<uint8_t> arena_;
  Interpreter net_;
};

std::string no_test(const char* reason) {
  return fmt::format("  return -2;  // There is nothing to compare with, since {}.\n", reason);
}

}  // namespace

std::string print_self_test(Bytes model, const Program& program, const Options& load,
                            const std::string& name) {
  if (uses_npu(program)) return no_test("only the NPU can run this model");
  const double work = work_of(program);
  if (work > kMostWork) return no_test("the model is too large to run while compiling");
  SelfTest test(program, name, work);
  if (!test.load(model, load)) return no_test("the interpreter cannot load this model");
  for (const Attempt& attempt : kAttempts) {
    if (std::optional<std::string> text = test.print(attempt)) return *text;
  }
  return no_test("the model refused every input that was tried, or looped for too long");
}

}  // namespace midge::host
