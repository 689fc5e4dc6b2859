#include "reports/region_contents.h"

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "program/listener.h"
#include "reports/layers.h"

namespace midge::host {
namespace {

// "layers 2-5, 9"
std::string list_layers(const std::set<LayerKey>& layers) {
  const auto number = [](LayerKey key) { return layer_number({key.first, key.second}); };
  std::vector<std::string> runs;
  for (const LayerKey& first : layers) {
    if (layers.count({first.first, first.second - 1}) != 0) continue;
    LayerKey last = first;
    while (layers.count({last.first, last.second + 1}) != 0) ++last.second;
    runs.push_back(number(first) + (last == first ? "" : "-" + number(last)));
  }
  return fmt::format("layer{} {}", layers.size() == 1 ? "" : "s", fmt::join(runs, ", "));
}

}  // namespace

std::vector<std::vector<std::string>> region_contents(const Program& program) {
  const auto region_of = [&](const ProgramMemory& memory) {
    return program.region_at(program.buffers[memory.id].offset);
  };
  std::vector<std::vector<std::string>> contents(program.regions.size());
  for (const auto& [kind, ends] :
       {std::pair("input", &program.inputs), std::pair("output", &program.outputs)}) {
    for (size_t i = 0; i < ends->size(); ++i) {
      const ProgramMemory& memory = (*ends)[i].memory;
      if (memory.is_buffer()) contents[region_of(memory)].push_back(fmt::format("{} {}", kind, i));
    }
  }
  if (program.listener)
    contents[region_of(program.listener->scratch)].emplace_back("scratch of the front end");

  std::map<std::pair<size_t, std::string>, std::set<LayerKey>> writers;
  for (const ProgramStep& step : program.steps) {
    const size_t output = first_output(step);
    for (size_t i = output; i < step.operands.size(); ++i) {
      const ProgramMemory& memory = step.operands[i];
      if (!memory.is_buffer() || step.layer.index == Step::kNoLayer) continue;
      const bool is_scratch = i > output && step.kernel->reflection->window_of != nullptr;
      const bool is_line = program.buffers[memory.id].workspace >= 0;
      const char* kind = is_scratch ? "scratch" : is_line ? "line buffers" : "results";
      writers[{region_of(memory), kind}].insert(key_of(step.layer));
    }
  }
  for (const auto& [place, layers] : writers)
    contents[place.first].push_back(fmt::format("{} of {}", place.second, list_layers(layers)));

  for (size_t i = 0; i < contents.size(); ++i) {
    if (program.regions[i].state_bytes != 0)
      contents[i].emplace_back("what lasts between invocations");
  }
  return contents;
}

}  // namespace midge::host
