// Turns a model into a folder of source code. docs/compiler.md describes the passes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/memory/regions.h"
#include "compiler/stream/add_listener.h"
#include "compiler/stream/stream_input.h"
#include "load/interop.h"
#include "midge/kernels/core/isa.h"
#include "midge/types/options.h"
#include "program/program.h"

namespace midge::host {

enum class Optimize : uint8_t {
  kBalanced,  // As little RAM as about 3% of the time will buy.
  kSpeed,
  kRam,
};

struct CompileOptions {
  IsaSet isas;
  std::string name = "net";
  Optimize optimize = Optimize::kBalanced;
  std::optional<uint64_t> ram;  // The most that the arena may take.
  Options load;                 // Its kernels, signature, input shapes and loop limit apply.
  bool with_self_test = false;  // It takes a run of the model, which only a user's folder needs.
  bool quantized_io = false;    // See drop_conversions_at_ends().
  bool stream_input = false;
  std::optional<PixelOptions> pixels = std::nullopt;       // Only with stream_input.
  std::vector<RegionLimit> regions = {};                   // Fastest first, or none for one arena.
  std::optional<ListenerOptions> listener = std::nullopt;  // Not with stream_input.
};

// The steps that the generated code will take, planned; arena_bytes is the header's. Throws Error
// if the model cannot be loaded, or needs more than `options.ram` or the regions, whatever the
// plan.
Program compile_to_program(Bytes model, const CompileOptions& options);

struct CompiledModel {
  Program program;
  std::map<std::string, std::string> files;  // By their paths within the folder.
};

// The generated source calls NAME_BEFORE_LAYER(subgraph, index) and NAME_AFTER_LAYER(subgraph,
// index) around each step, if they are defined. A layer may take many steps, between others'.
CompiledModel compile(Bytes model, const CompileOptions& options);

}  // namespace midge::host
