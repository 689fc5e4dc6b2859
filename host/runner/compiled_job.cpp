#include "runner/compiled_job.h"

#include <fmt/format.h>

#include "compiler/emit/c_api.h"

namespace midge::host {
namespace {

constexpr const char* kOneArena = R"(const size_t kArenaBytes = NET_ARENA_BYTES;
static void* arena;
void use_memory(uint8_t* memory) { arena = memory; }
)";

constexpr const char* kInvoke = "int invoke() { return net_invoke(arena); }\n";

constexpr const char* kFeedAndInvoke = R"(int invoke() {
  for (int y = 0; y < NET_FRAME_ROWS; ++y) net_feed_row(arena, frame + y * NET_ROW_BYTES);
  return net_invoke(arena);
}
)";

// `frame` holds a record of sound, which is fed in blocks as from a microphone's driver.
constexpr const char* kListen = R"(int invoke() {
  constexpr size_t kBlockSamples = 256;
  const int16_t* samples = reinterpret_cast<const int16_t*>(frame);
  size_t left = NET_AUDIO_FRAMES * NET_HOP_SAMPLES;
  if (*samples++ != 0) {
    net_start_audio(arena);
    left += NET_FRAME_SAMPLES - NET_HOP_SAMPLES;
  }
  int result = 0;
  while (result == 0 && left != 0) {
    size_t count = left < kBlockSamples ? left : kBlockSamples;
    left -= count;
    result = net_feed_audio(arena, &samples, &count);
  }
  return result == NET_DECIDED ? 0 : -1;
}
)";

// The board has one memory. The regions lie in it in reverse, so that code which took them for one
// block would go wrong here too.
std::string define_regions(const Program& program) {
  std::string sum = "0";
  std::string starts;
  for (auto region = program.regions.rbegin(); region != program.regions.rend(); ++region) {
    starts += fmt::format("  regions.{} = memory + {};\n", region_member(*region), sum);
    sum += " + " + region_macro(*region, "net");
  }
  return fmt::format(R"(const size_t kArenaBytes = {};
static net_regions regions;
static const net_regions* const arena = &regions;
void use_memory(uint8_t* memory) {{
{}}}
)",
                     sum, starts);
}

// A function of an index, which passes the call on to net_KIND_K() for each K that `has` it.
template <class Has>
std::string define_accessor(std::string_view signature, std::string_view callee,
                            const std::vector<ProgramTensor>& tensors, Has has) {
  std::string text = fmt::format("{}([[maybe_unused]] int index) {{\n", signature);
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (!has(tensors[i])) continue;
    text += fmt::format("  if (index == {}) return {}(arena);\n", i,
                        fmt::format(fmt::runtime(callee), i));
  }
  return text + "  return {};\n}\n";
}

}  // namespace

std::string define_compiled_job(const Program& program) {
  const auto is_buffer = [](const ProgramTensor& tensor) { return tensor.memory.is_buffer(); };
  const auto is_bounded = [](const ProgramTensor& tensor) { return tensor.is_bounded; };
  const char* invoke = program.listener ? kListen : program.stream ? kFeedAndInvoke : kInvoke;
  return (program.regions.empty() ? kOneArena : define_regions(program)) +
         "int init() { return net_init(arena); }\n" + invoke +
         define_accessor("void* input", "net_input_{}", program.inputs, is_buffer) +
         define_accessor("const void* output", "net_output_{}", program.outputs, is_buffer) +
         define_accessor("int32_t output_rows", "net_output_{}_rows", program.outputs, is_bounded);
}

}  // namespace midge::host
