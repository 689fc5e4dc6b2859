#include "cli/code_report.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/table.h"
#include "compiler/memory/traffic.h"
#include "program/firmware_inputs.h"
#include "program/listener.h"
#include "reports/layers.h"
#include "reports/region_contents.h"

namespace midge::host {
namespace {

constexpr size_t kColumns = 100;

// `remark` is for an end with no duties that is still of floats.
std::string describe_end(const std::string& title, const End& end,
                         const std::vector<std::string>& duties, const char* remark) {
  if (duties.empty() && (remark == nullptr || end.in_code.type != Type::kFloat32)) return "";
  const std::string words = duties.empty() ? remark : fmt::to_string(fmt::join(duties, " "));
  return fmt::format("{}, {}:\n{}", title, type_and_shape(end.in_code),
                     wrap_words(words, "  ", kColumns));
}

Json to_json(const End& end, const std::vector<std::string>& duties) {
  const ProgramTensor& tensor = end.in_code;
  return {{"name", tensor.name},   {"type", type_name(tensor.type)},  {"shape", tensor.shape},
          {"scale", tensor.scale}, {"zero_point", tensor.zero_point}, {"duties", duties}};
}

}  // namespace

std::string describe_ends(const Program& program, const CompileOptions& options) {
  const auto remark = [&](const char* text) { return options.quantized_io ? text : nullptr; };
  std::string text;
  for (size_t i = 0; i < program.inputs.size(); ++i) {
    const End end = program.input_end(i);
    text += describe_end(fmt::format("Input {}", i), end, duties_for_input(program, i),
                         remark("It stays as it is, since it does not go only to a QUANTIZE with "
                                "one scale."));
  }
  for (size_t i = 0; i < program.outputs.size(); ++i) {
    const End end = program.output_end(i);
    text += describe_end(fmt::format("Output {}", i), end, duties_for_output(end),
                         remark("It stays as it is, since it does not come straight from a "
                                "DEQUANTIZE with one scale."));
  }
  if (text.empty() && options.quantized_io)
    text = "The inputs and outputs are as in the model, which has nothing to drop at its ends.\n";
  return text.empty() ? "" : "\n" + text;
}

std::string describe_regions(const Program& program) {
  if (program.regions.empty()) return "";
  const std::vector<double> shares = traffic_shares(program);
  const std::vector<std::vector<std::string>> contents = region_contents(program);
  std::vector<TableRow> rows = {{"region", "bytes", "of", "traffic"}};
  std::string lists;
  for (size_t i = 0; i < shares.size(); ++i) {
    const ProgramRegion& region = program.regions[i];
    rows.push_back({region.name, grouped(region.bytes()), grouped(region.limit),
                    fmt::format("{:.1f}%", 100 * shares[i])});
    lists += fmt::format("In {}:{}\n", region.name, contents[i].empty() ? " nothing" : "");
    for (const std::string& item : contents[i]) lists += wrap_words(item, "  ", kColumns);
  }
  return fmt::format(
      "\n{}\n{}Traffic is an estimate of the bytes of RAM that are read and written.\n",
      format_table("<>>>", rows), lists);
}

void add_ends(const Program& program, Json& report) {
  report["inputs"] = report["outputs"] = Json::array();
  for (size_t i = 0; i < program.inputs.size(); ++i) {
    const End end = program.input_end(i);
    Json& input = report["inputs"].emplace_back(to_json(end, duties_for_input(program, i)));
    if (listens_to(program, i)) {
      const FrontendProgram& frontend = program.listener->frontend;
      input["sample_rate"] = frontend.sample_rate;
      input["frame_samples"] = frontend.framing.length;
      input["hop_samples"] = frontend.framing.hop;
      input["audio_frames"] = frontend.framing.frames;
    }
    if (!program.streams(i)) continue;
    input["rows"] = program.stream->rows;
    input["row_bytes"] = program.stream->row_bytes;
  }
  for (size_t i = 0; i < program.outputs.size(); ++i) {
    const End end = program.output_end(i);
    report["outputs"].push_back(to_json(end, duties_for_output(end)));
  }
}

void add_regions(const Program& program, Json& report) {
  if (program.regions.empty()) return;
  const std::vector<double> shares = traffic_shares(program);
  const std::vector<std::vector<std::string>> contents = region_contents(program);
  for (size_t i = 0; i < shares.size(); ++i) {
    const ProgramRegion& region = program.regions[i];
    report["regions"].push_back({{"name", region.name},
                                 {"bytes", region.bytes()},
                                 {"limit", region.limit},
                                 {"traffic_share", shares[i]},
                                 {"holds", contents[i]}});
  }
}

}  // namespace midge::host
