#include "compiler/emit/steps.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/emit/c_text.h"
#include "compiler/emit/like_steps.h"
#include "compiler/emit/params.h"
#include "compiler/memory/plan.h"
#include "midge/kernels/control/control_flow.h"
#include "program/kernel_name.h"
#include "program/listener.h"

namespace midge::host {
namespace {

using Steps = std::vector<const ProgramStep*>;

// The function for the steps of one stage. What differs between them becomes a column of numbers.
struct Function {
  std::string name;
  std::vector<std::string> arguments;
  std::vector<std::vector<int64_t>> columns;

  std::string invocation() const { return fmt::format("{}({})", name, fmt::join(arguments, ", ")); }
};

constexpr const char* kTurn = R"(    const {0}* band = {1}_bands + turn;
    switch (band[0]) {{
{2}    }}
)";

constexpr const char* kPipeline = R"(
MIDGE_NOINLINE void {0}(Arena arena{2}) {{
  for (const auto turn : {0}_turns) {{
{1}  }}
}}
)";

constexpr const char* kTakeRow =
    R"(// Where the turns that each row allows start. Rows that no window reaches have none.
const {2} {0}_rows[] = {{
{3}
}};

void take_row(Arena arena, uint8_t* state, uint32_t y, const uint8_t* row) {{
  (void)state;
{4}  for (uint32_t next = {0}_rows[y]; next < {0}_rows[y + 1]; ++next) {{
    const auto turn = {0}_turns[next];
{1}  }}
}}
)";

constexpr const char* kFrontendPart = R"(
void {0}(Arena arena, uint8_t* state) {{
{1}}}
)";

const char* type_that_holds(int64_t largest) {
  return largest <= UINT8_MAX ? "uint8_t" : largest <= UINT16_MAX ? "uint16_t" : "uint32_t";
}

// A step that belongs to no layer either copies an output or is one of a pipeline's own.
bool moves_rows(const ProgramStep& step) {
  return step.pipeline != 0 && step.layer.index == Step::kNoLayer && !takes_rows(step);
}

class StepPrinter {
 public:
  StepPrinter(const Program& program, std::string macro_prefix, ConstantPool& constants)
      : program_(program),
        macro_prefix_(std::move(macro_prefix)),
        constants_(constants),
        state_offsets_(state_offsets(program)) {
    for (const ProgramLayer& layer : program.layers) layers_[key_of(layer.position)] = &layer;
  }

  StepsText run() {
    if (program_.listener) {
      print_frontend("take_frame", program_.listener->frame_steps);
      print_frontend("make_input", program_.listener->input_steps);
    }
    define_like_steps();
    const std::vector<ProgramStep>& steps = program_.steps;
    for (size_t at = 0; at < steps.size();) {
      Steps group = {&steps[at++]};
      const int pipeline = group.front()->pipeline;
      while (pipeline != 0 && at < steps.size() && steps[at].pipeline == pipeline)
        group.push_back(&steps[at++]);
      if (pipeline != 0) {
        print_pipeline(group);
      } else {
        print_step(*group.front());
      }
    }
    return std::move(text_);
  }

 private:
  void print_frontend(const char* name, const std::vector<ProgramStep>& steps) {
    is_in_frontend_ = true;
    for (const ProgramStep& step : steps) print_step(step);
    is_in_frontend_ = false;
    text_.functions += fmt::format(kFrontendPart, name, std::exchange(text_.statements, ""));
  }

  void print_step(const ProgramStep& step) {
    std::string& out = text_.statements;
    if (step.is<Label>()) {
      out += fmt::format("label_{}:\n", step.label);
    } else if (step.is<Jump>()) {
      const std::string test =
          step.operands[0].is_absent()
              ? ""
              : fmt::format("if (*{} {} 0) ",
                            pointer(step, 0, std::to_string(offset_of(step.operands[0]))),
                            step.params<Jump::Params>().when ? "!=" : "==");
      out += fmt::format("  {}goto label_{};\n", test, step.label);
    } else if (like_calls_.count(&step) != 0) {
      print_like_call(step);
    } else if (step.kernel->reflection->returns_outcome) {
      out +=
          fmt::format("  if (const int fault = {}) return fault;\n", define({&step}).invocation());
    } else {
      out += fmt::format("  {};\n", define({&step}).invocation());
    }
  }

  void define_like_steps() {
    int number = 0;
    for (const LikeSteps& group : find_like_steps(program_)) {
      const std::string name = fmt::format("like_steps_{}", ++number);
      text_.functions += print_like_steps(group, name);
      for (size_t row = 0; row < group.steps.size(); ++row)
        like_calls_[group.steps[row]] = {name, row};
    }
  }

  void print_like_call(const ProgramStep& step) {
    const auto& [name, row] = like_calls_.at(&step);
    std::vector<std::string> arguments = {std::to_string(row)};
    for (size_t i = 0; i < step.operands.size(); ++i) {
      if (step.operands[i].is_absent()) continue;
      arguments.push_back(pointer(step, i, std::to_string(offset_of(step.operands[i]))));
    }
    text_.statements +=
        fmt::format("  // {}\n{}  {}({});\n{}", describe(step), hook("BEFORE", step.layer), name,
                    fmt::join(arguments, ", "), hook("AFTER", step.layer));
  }

  void print_pipeline(const Steps& steps) {
    std::map<int, Steps> steps_by_stage;
    for (const ProgramStep* step : steps) steps_by_stage[step->stage].push_back(step);
    std::map<int, Function> stages;
    std::string cases;
    for (const auto& [stage, members] : steps_by_stage) {
      const Function& function = stages[stage] = define(members);
      cases += fmt::format("      case {}: {}; break;\n", stage, function.invocation());
    }

    // In the middle of an image most turns are like an earlier one, and share its entry.
    std::map<std::vector<int64_t>, size_t> places;
    std::vector<std::string> bands;
    std::vector<std::string> order;
    std::map<int, size_t> turns;
    size_t length = 0;
    int64_t largest = 0;
    for (const ProgramStep* step : steps) {
      std::vector<int64_t> band = {step->stage};
      const size_t turn = turns[step->stage]++;
      for (const auto& column : stages[step->stage].columns) band.push_back(column[turn]);
      const auto [place, is_new] = places.try_emplace(band, length);
      order.push_back(std::to_string(place->second));
      if (!is_new) continue;
      length += band.size();
      largest = std::max(largest, *std::max_element(band.begin(), band.end()));
      bands.push_back(fmt::format("{}", fmt::join(band, ",")));
    }
    const std::string name = fmt::format("pipeline_{}", steps.front()->pipeline);
    text_.functions += fmt::format(
        R"(
// These layers take turns on bands of rows, so the tensors between them never exist whole. A band
// is a stage's number and then the numbers that it takes, and a turn is where its band starts.
const {1} {0}_bands[] = {{
{2}
}};
const {3} {0}_turns[] = {{
{4}
}};
)",
        name, type_that_holds(largest), wrap_list(bands, "    "),
        type_that_holds(static_cast<int64_t>(length)), wrap_list(order, "    "));
    const std::string turn = fmt::format(kTurn, type_that_holds(largest), name, cases);
    if (std::any_of(steps.begin(), steps.end(), [](const auto* step) { return takes_rows(*step); }))
      return print_take_row(steps, name, turn);
    const bool has_state = std::any_of(stages.begin(), stages.end(), [](const auto& stage) {
      const std::vector<std::string>& arguments = stage.second.arguments;
      return std::count(arguments.begin(), arguments.end(), "state") != 0;
    });
    text_.functions += fmt::format(kPipeline, name, turn, has_state ? ", uint8_t* state" : "");
    text_.statements += fmt::format("  {}(arena{});\n", name, has_state ? ", state" : "");
  }

  // The statements so far prepare for this pipeline, so they move to the frame's first row.
  void print_take_row(const Steps& steps, const std::string& name, const std::string& turn) {
    std::vector<std::string> starts;
    for (size_t at = 0; at < steps.size(); ++at) {
      if (takes_rows(*steps[at])) starts.push_back(std::to_string(starts.empty() ? 0 : at));
    }
    starts.resize(program_.stream->rows + 1, std::to_string(steps.size()));
    const std::string before = std::exchange(text_.statements, "");
    text_.functions +=
        fmt::format(kTakeRow, name, turn, type_that_holds(static_cast<int64_t>(steps.size())),
                    wrap_list(starts, "    "),
                    before.empty() ? "" : "  if (y == 0) {" + indented("\n" + before) + "}\n");
  }

  Function define(const Steps& steps) {
    const ProgramStep& first = *steps.front();
    Function function = {unique_name(first), {}, {}};
    const std::string changes = vary_params(steps, function);
    std::vector<std::string> operands = {"params"};
    for (size_t i = 0; i < first.operands.size(); ++i)
      operands.push_back(vary_operand(steps, i, function));

    std::vector<std::string> parameters;
    for (const auto& [storage, block] :
         {std::pair(Storage::kBuffer, "arena"), std::pair(Storage::kState, "state")}) {
      const auto is_there = [wanted = storage](const ProgramMemory& memory) {
        return memory.storage == wanted;
      };
      if (std::none_of(first.operands.begin(), first.operands.end(), is_there)) continue;
      parameters.emplace_back(storage == Storage::kBuffer ? "Arena arena" : "uint8_t* state");
      function.arguments.emplace_back(block);
    }
    if (takes_rows(first)) {
      parameters.emplace_back("const uint8_t* row");
      function.arguments.emplace_back("row");
    }
    for (size_t i = 0; i < function.columns.size(); ++i) {
      parameters.push_back(fmt::format("int32_t n{}", i));
      function.arguments.push_back(fmt::format("band[{}]", i + 1));
    }

    const bool can_fail = first.kernel->reflection->returns_outcome;
    std::string arguments = wrap_list(operands, "      ");
    arguments.pop_back();
    text_.functions += fmt::format(
        "\n// {}\nMIDGE_NOINLINE {} {}({}) {{\n  using Kernel = {};\n  {}Kernel::Params params = "
        "{};\n{}{}"
        "  {}Kernel::run(\n{});\n{}{}}}\n",
        describe(first), can_fail ? "int" : "void", function.name, fmt::join(parameters, ", "),
        kernel_name(*first.kernel), changes.empty() ? "static constexpr " : "",
        indented(print_params(first).initializer), changes, hook("BEFORE", first.layer),
        can_fail ? "const Outcome outcome = " : "", arguments, hook("AFTER", first.layer),
        can_fail ? "  return static_cast<int>(outcome);\n" : "");
    return function;
  }

  // A literal if the values are all the same, and otherwise the parameter that takes them.
  static std::string vary(std::vector<int64_t> values, Function& function) {
    if (std::equal(values.begin() + 1, values.end(), values.begin()))
      return std::to_string(values.front());
    const auto column = std::find(function.columns.begin(), function.columns.end(), values) -
                        function.columns.begin();
    if (static_cast<size_t>(column) == function.columns.size())
      function.columns.push_back(std::move(values));
    return fmt::format("n{}", column);
  }

  // The statements that set the fields which differ between the steps. All of those are counts.
  static std::string vary_params(const Steps& steps, Function& function) {
    if (steps.size() == 1) return "";
    std::vector<std::vector<Field>> fields;
    for (const ProgramStep* step : steps) fields.push_back(print_params(*step).fields);
    std::string statements;
    for (size_t i = 0; i < fields.front().size(); ++i) {
      const Field& field = fields.front()[i];
      const auto is_same = [&](const std::vector<Field>& other) {
        return other[i].literal == field.literal;
      };
      if (std::all_of(fields.begin(), fields.end(), is_same)) continue;
      std::vector<int64_t> values;
      values.reserve(fields.size());
      for (const std::vector<Field>& each : fields) values.push_back(std::stoll(each[i].literal));
      statements +=
          fmt::format("  params.{} = {};\n", field.path, vary(std::move(values), function));
    }
    return statements;
  }

  std::string vary_operand(const Steps& steps, size_t operand, Function& function) {
    std::vector<int64_t> offsets;
    for (const ProgramStep* step : steps) offsets.push_back(offset_of(step->operands[operand]));
    return pointer(*steps.front(), operand, vary(std::move(offsets), function));
  }

  int64_t offset_of(const ProgramMemory& memory) const {
    if (memory.is_buffer()) return int64_t{program_.buffers[memory.id].offset} + memory.offset;
    return memory.storage == Storage::kState ? state_offsets_[memory.id] + memory.offset : 0;
  }

  std::string pointer(const ProgramStep& step, size_t operand, const std::string& offset) {
    const ProgramMemory& memory = step.operands[operand];
    const Type type = step.kernel->reflection->operand_types[operand];
    if (memory.is_absent()) return "nullptr";
    if (memory.storage == Storage::kFrame) return "row";
    if (memory.is_constant()) return constants_.name_of(memory, type, describe(step));
    return fmt::format("at<{}>({}, {})", c_type(type), memory.is_buffer() ? "arena" : "state",
                       offset);
  }

  std::string hook(const char* when, Layer layer) const {
    if (layer.index == Step::kNoLayer) return "";
    return fmt::format("  {}_{}_LAYER({}, {});\n", macro_prefix_, when, layer.subgraph,
                       layer.index);
  }

  std::string unique_name(const ProgramStep& step) {
    const Layer layer = step.layer;
    std::string name =
        layer.index == Step::kNoLayer ? "output" : fmt::format("layer_{}", layer.index);
    if (moves_rows(step)) name = "move_rows";
    if (takes_rows(step)) name = "store_row";
    if (is_in_frontend_) name = "frontend";
    if (layer.subgraph != 0) name = fmt::format("subgraph_{}_{}", layer.subgraph, name);
    const int part = ++name_counts_[name];
    return part == 1 ? name : fmt::format("{}_part_{}", name, part);
  }

  std::string describe(const ProgramStep& step) const {
    if (is_in_frontend_) return "Of the " + program_.listener->frontend.name;
    if (moves_rows(step)) return "Keeps the rows that the next band needs";
    if (takes_rows(step)) return "Brings in a row of the input";
    const Layer position = step.layer;
    const auto found = layers_.find(key_of(position));
    if (found == layers_.end()) return "An output";
    const ProgramLayer& layer = *found->second;
    std::string text = fmt::format("Layer {}, {}", position.index, comment_text(layer.name));
    if (layer.outputs.empty()) return text;
    return text + fmt::format(": {} [{}]", type_name(layer.outputs[0].type),
                              fmt::join(layer.outputs[0].shape, ", "));
  }

  const Program& program_;
  std::string macro_prefix_;
  ConstantPool& constants_;
  std::vector<uint32_t> state_offsets_;
  std::map<LayerKey, const ProgramLayer*> layers_;
  std::map<std::string, int> name_counts_;
  std::map<const ProgramStep*, std::pair<std::string, size_t>> like_calls_;  // Function and row.
  bool is_in_frontend_ = false;
  StepsText text_;
};

}  // namespace

StepsText print_steps(const Program& program, const std::string& macro_prefix,
                      ConstantPool& constants) {
  return StepPrinter(program, macro_prefix, constants).run();
}

}  // namespace midge::host
