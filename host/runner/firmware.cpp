#include "runner/firmware.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "program/compiled_for.h"
#include "program/firmware_inputs.h"
#include "program/listener.h"
#include "program/needed_operators.h"
#include "runner/compiled_job.h"

#include "base/text.h"

namespace midge::host {
namespace {

// Any bytes as a string literal, which compiles far faster than a list of numbers. All are escaped,
// so none can end the literal.
std::string literal(std::string_view bytes) {
  constexpr size_t kBytesInLine = 4096;
  std::string text = "\"";
  text.reserve(4 * bytes.size());
  for (size_t i = 0; i < bytes.size(); ++i) {
    const auto digit = [&](int shift) {
      return static_cast<char>('0' + (static_cast<uint8_t>(bytes[i]) >> shift & 7));
    };
    text += {'\\', digit(6), digit(3), digit(0)};
    if (i % kBytesInLine == kBytesInLine - 1) text += "\"\n\"";
  }
  return text + '"';
}

// Defines NAME as a span of the items. C++ has no empty arrays.
template <class Items>
std::string define_span(std::string_view type, std::string_view name, const Items& items) {
  if (items.empty()) return fmt::format("constexpr midge::Span<const {}> {};\n", type, name);
  return fmt::format(
      "constexpr {0} {1}Items[] = {{{2}}};\nconstexpr midge::Span<const {0}> {1} = {1}Items;\n",
      type, name, fmt::join(items, ", "));
}

// The index of the input that generated code is fed, as rows or as sound, or -1.
int fed_input(const Program& program) {
  if (program.listener) return static_cast<int>(program.listener->input);
  return program.stream ? static_cast<int>(program.stream->input) : -1;
}

size_t supplied_bytes(const Program& program, size_t input) {
  if (listens_to(program, input))
    return sizeof(int16_t) * sound_record_length(program.listener->frontend.framing);
  return program.streams(input) ? program.inputs[input].memory.bytes : program.inputs[input].bytes;
}

std::string define_sizes(const Program& program) {
  std::vector<size_t> inputs;
  std::vector<size_t> outputs;
  for (size_t i = 0; i < program.inputs.size(); ++i) inputs.push_back(supplied_bytes(program, i));
  outputs.reserve(program.outputs.size());
  for (const ProgramTensor& output : program.outputs) outputs.push_back(output.bytes);
  return define_span("size_t", "kInputBytes", inputs) +
         define_span("size_t", "kOutputBytes", outputs) +
         fmt::format("const int kStreamedInput = {};\nconst uint8_t* frame;\n", fed_input(program));
}

// A fast arena of only the bytes that are used gets the same plan as a larger one.
std::string define_options(const Job& job, size_t fast_bytes) {
  std::string text;
  if (fast_bytes != 0) text = fmt::format("alignas(16) uint8_t fast_arena[{}];\n", fast_bytes);
  Words shapes;
  for (const auto& [input, dims] : job.input_shapes) {
    text += define_span("int32_t", fmt::format("kDims{}", input), dims);
    shapes.push_back(fmt::format("{{{0}, kDims{0}}}", input));
  }
  text += define_span("midge::InputShape", "kShapes", shapes);
  return text + fmt::format(R"(constexpr midge::Options kOptions = [] {{
  midge::Options options;
  options.kernels = static_cast<midge::Kernels>({});
  options.signature = {};
  options.input_shapes = kShapes;
{}  return options;
}}();
)",
                            static_cast<int>(job.kernels),
                            job.signature.empty() ? "nullptr" : literal(job.signature),
                            fast_bytes != 0 ? "  options.fast_arena = fast_arena;\n" : "");
}

std::string job_source(std::string_view header, std::string_view definitions) {
  return fmt::format("#include \"{}\"\nnamespace job {{\n{}}}\n", header, definitions);
}

// Inference is built for speed, and loading for size.
Unit runtime_unit(const std::string& path) {
  const bool has_kernels = starts_with(path, "midge/ops/") || starts_with(path, "midge/kernels/");
  return {path, {has_kernels ? "-O2" : "-Os"}};
}

}  // namespace

Firmware::Firmware(const Outline& outline, const std::string& main)
    : outline_(outline), units_{{main, {"-Os"}}} {
  generate("sizes.cpp", job_source("firmware/job.h", define_sizes(outline.program)));
}

void Firmware::add_engine(const Job& job, Metering metering) {
  require_no_accelerator(job.model_bytes());
  job.compilation ? add_compiled(metering) : add_interpreter(job);
}

void Firmware::add_no_engine() { units_.push_back({"firmware/no_engine.cpp", {"-Os"}}); }

void Firmware::add_measurement(std::string_view inputs, size_t arena_bytes) {
  // Sound is read where it lies, as int16s.
  size_t before_fed = 0;
  for (int i = 0; i < fed_input(outline_.program); ++i)
    before_fed += supplied_bytes(outline_.program, i);
  const std::string padding(before_fed % sizeof(int16_t), '\0');
  std::string text = fmt::format(
      "alignas(int16_t) constexpr uint8_t kInputItems[] = {};\n"
      "const uint8_t* const kInputs = kInputItems + {};\n",
      literal(padding + std::string(inputs)), padding.size());
  text += arena_bytes == 0 ? "constexpr midge::Span<uint8_t> kArena;\n"
                           : fmt::format(
                                 "alignas(16) uint8_t arena[{}];\n"
                                 "constexpr midge::Span<uint8_t> kArena = arena;\n",
                                 arena_bytes);
  generate("measurement.cpp", job_source("firmware/job.h", text));
}

void Firmware::add_interpreter(const Job& job) {
  const std::vector<NeededOperator> needed =
      needed_operators(job.model_bytes(), LoadOptions(job).get());
  Words entries;
  for (const NeededOperator& op : needed) {
    if (!op.entry.empty()) entries.push_back("midge::ops::" + op.entry);
  }
  const std::string model = fmt::format(
      "alignas(16) constexpr uint8_t kModelItems[] = {};\n"
      "constexpr midge::Span<const uint8_t> kModel(kModelItems, {});\n",
      literal(as_chars(job.model)), job.model.size());
  const std::string operators = define_span("midge::Operator", "kOperators", entries);

  Words roots = sources_of(needed);
  for (std::string& path : sources_.paths_under("midge/loader/")) roots.push_back(std::move(path));
  roots.insert(roots.end(),
               {"midge/catalog.cpp", "midge/explain.cpp", "firmware/interpreter_engine.cpp"});
  for (const std::string& path : sources_.link_closure(roots)) {
    const bool lists_every_operator = path == "midge/operators.cpp";
    if (Path(path).extension() == ".cpp" && !lists_every_operator)
      units_.push_back(runtime_unit(path));
  }
  // The slowest start first, so that the cores finish together.
  std::stable_partition(units_.begin(), units_.end(),
                        [](const Unit& unit) { return starts_with(unit.path, "midge/ops/"); });
  generate("model.cpp",
           job_source("firmware/interpreter_job.h",
                      model + operators + define_options(job, fast_arena_bytes(job, outline_))));
}

void Firmware::add_compiled(Metering metering) {
  for (const auto& [path, text] : outline_.generated) {
    sources_.add(path, text);
    const Path extension = Path(path).extension();
    if (extension != ".c" && extension != ".cpp" && extension != ".S") continue;
    if (metering == Metering::kOn && path == "net.cpp") {
      sources_.add(path, "#include \"firmware/compiled_hooks.h\"\n" + text);
    }
    units_.push_back({path, {"-O2"}});
  }
  units_.push_back({"firmware/compiled_engine.cpp", {"-Os"}});
  generate("accessors.cpp",
           "#include \"net.h\"\n" +
               job_source("firmware/compiled_job.h", define_compiled_job(outline_.program)));
}

void Firmware::generate(const std::string& path, std::string text) {
  sources_.add(path, std::move(text));
  units_.push_back({path, {"-Os"}});
}

std::string pack_inputs(const Outline& outline, const Batch& batch, size_t sample) {
  std::string packed;
  for (size_t i = 0; i < batch.inputs.size(); ++i) {
    if (listens_to(outline.program, i)) {
      const size_t bytes = supplied_bytes(outline.program, i);
      packed += as_chars(batch.inputs[i].bytes).substr(sample * bytes, bytes);
      continue;
    }
    const uint8_t* values = batch.inputs[i].bytes.data() + sample * outline.inputs[i].bytes();
    packed += as_chars(supplied_for(outline.program, i, values));
  }
  return packed;
}

std::chrono::seconds time_limit(const Outline& outline, size_t invocations) {
  constexpr uint64_t kMacsEachSecond = 50'000;
  return std::chrono::seconds(300 + invocations * (1 + outline.macs / kMacsEachSecond));
}

}  // namespace midge::host
