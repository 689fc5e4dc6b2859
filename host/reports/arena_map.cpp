#include "reports/arena_map.h"

#include <algorithm>
#include <map>

#include "compiler/memory/lifetimes.h"
#include "program/listener.h"
#include "reports/layers.h"

namespace midge::host {
namespace {

std::vector<Moment> list_moments(const Program& program, const std::vector<Buffer>& lifetimes) {
  std::map<LayerKey, const ProgramLayer*> layers;
  for (const ProgramLayer& layer : program.layers) {
    layers[key_of(layer.position)] = &layer;
  }
  std::vector<Moment> moments(1);
  int pipeline = 0;
  for (const ProgramStep& step : program.steps) {
    const ProgramLayer* layer = layers[key_of(step.layer)];
    if (step.pipeline == 0 || step.pipeline != pipeline) {
      moments.push_back({layer});
    } else if (moments.back().layer == nullptr) {
      moments.back().layer = layer;  // The step that takes a stream's rows belongs to no layer.
    } else if (layer != nullptr && layer != moments.back().layer) {
      moments.back().is_fused = true;
    }
    pipeline = step.pipeline;
  }
  moments.emplace_back();
  const std::vector<int64_t> needs = needs_by_moment(program, lifetimes);
  for (size_t i = 0; i < moments.size(); ++i) moments[i].live_bytes = needs[i];
  return moments;
}

using Identity = std::pair<BlockKind, std::string>;

// By their buffers. One that holds several goes by its first input, or else its first output.
std::map<int, Identity> identify_endpoints(const Program& program) {
  std::map<int, Identity> endpoints;
  for (const auto& [kind, tensors] : {std::pair(BlockKind::kInput, &program.inputs),
                                      std::pair(BlockKind::kOutput, &program.outputs)}) {
    for (size_t i = 0; i < tensors->size(); ++i) {
      endpoints.try_emplace((*tensors)[i].memory.id, kind,
                            std::string(kind_name(kind)) + ' ' + std::to_string(i));
    }
  }
  if (program.listener) {
    endpoints.try_emplace(program.listener->scratch.id, BlockKind::kScratch,
                          "scratch of the front end");
  }
  return endpoints;
}

Identity identify_inner_block(const Moment& first, const Moment& last) {
  if (first.layer == nullptr) return {BlockKind::kTensor, "a copy"};
  if (first.is_fused && &first == &last) {
    return {BlockKind::kScratch, "rows and scratch of " + first.title()};
  }
  if (first.layer == last.layer) {
    return {BlockKind::kScratch, "scratch of " + layer_title(*first.layer)};
  }
  return {BlockKind::kTensor, "result of " + first.title()};
}

}  // namespace

const char* kind_name(BlockKind kind) {
  constexpr const char* kNames[] = {"input", "output", "tensor", "scratch"};
  return kNames[static_cast<size_t>(kind)];
}

std::string Moment::title() const {
  return layer_title(*layer) + (is_fused ? " and the layers fused with it" : "");
}

std::string ArenaMap::peak_title() const {
  if (moments[peak].layer != nullptr) return moments[peak].title();
  return peak == 0 ? "the inputs" : "the outputs";
}

ArenaMap map_arena(const Program& program) {
  const std::vector<Buffer> lifetimes = find_lifetimes(program);
  const std::map<int, Identity> endpoints = identify_endpoints(program);
  ArenaMap map;
  map.moments = list_moments(program, lifetimes);
  for (size_t id = 0; id < lifetimes.size(); ++id) {
    const Buffer& life = lifetimes[id];
    if (!life.is_used() || life.bytes == 0) continue;
    const auto endpoint = endpoints.find(static_cast<int>(id));
    auto [kind, title] = endpoint != endpoints.end() ? endpoint->second
                                                     : identify_inner_block(map.moments[life.first],
                                                                            map.moments[life.last]);
    const uint32_t offset = program.buffers[id].offset;
    map.blocks.push_back({kind, std::move(title), offset, life.bytes, life.first, life.last});
    map.buffer_bytes = std::max<uint32_t>(map.buffer_bytes, offset + planned_size(life.bytes));
  }
  // A layer is the more useful answer where it ties with the inputs.
  const auto is_less = [](const Moment& a, const Moment& b) {
    return std::pair(a.live_bytes, a.layer != nullptr) <
           std::pair(b.live_bytes, b.layer != nullptr);
  };
  map.peak =
      std::max_element(map.moments.begin(), map.moments.end(), is_less) - map.moments.begin();
  return map;
}

}  // namespace midge::host
