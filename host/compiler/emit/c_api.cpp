#include "compiler/emit/c_api.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "compiler/emit/audio_api.h"
#include "compiler/emit/c_text.h"
#include "compiler/emit/emit.h"
#include "compiler/emit/feed_api.h"
#include "compiler/memory/plan.h"
#include "midge/plan/planner.h"
#include "program/firmware_inputs.h"

namespace midge::host {
namespace {

constexpr const char* kHeader =
    R"(/* {banner}. Compile the model again rather than edit this.
 *
{usage} */
#ifndef {NAME}_MIDGE_H
#define {NAME}_MIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

{memory}
#ifdef __cplusplus
extern "C" {{
#endif

/* Call it first, and again to reset the model's state. Returns 0, or -1 for a null or misaligned
 * arena. */
int {name}_init({arena_type} arena);

/* Runs the model once, and may overwrite the inputs. Returns 0, or what the input values led to:
 * 2 an index out of range, 3 an integer division by zero, 4 a value that an operator is not defined
 * for, 5 a size other than the planned one, 6 a loop that does not end.{npu_faults} */
int {name}_invoke({arena_type} arena);
{feeding}
/* Runs the model on seeded inputs, overwriting the arena and the state. Returns 0 if this chip
 * computes what midge did, 1 if it does not, or a code of the functions above. It returns -2 if
 * midge could not run the model, and {name}_self_test.cpp then says why. */
int {name}_self_test({arena_type} arena);

/* For models that take turns in one arena: it then needs the largest of their SHARED_BYTES, and
 * each model keeps its own 16-byte aligned state. Inputs and outputs are in the shared arena. */
{shared_bytes}#define {NAME}_STATE_BYTES {state}
int {name}_init_state(void* state);
int {name}_invoke_shared({arena_type} arena, void* state);
{shared_feeding}
/* A real value is SCALE * (stored value - ZERO_POINT). SCALE is 0 where nothing is quantised. */
{tensors}
#ifdef __cplusplus
}}
#endif

#endif
)";

constexpr const char* kOneArena =
    R"(/* All the RAM that one instance needs, the stack aside. It is yours, and 16-byte aligned. */
#define {NAME}_ARENA_BYTES {bytes}
)";

constexpr const char* kRegions =
    R"(/* The RAM that one instance needs in each region, the stack aside. The blocks are yours, and each
 * is 16-byte aligned. Put each in its memory as your toolchain does, such as by a section. */
{macros}
/* The arena that the functions take: where each of those blocks starts. */
typedef struct {{
{members}}} {name}_regions;
)";

constexpr const char* kAddressing = R"(using Arena = {};

template <class T>
T* at(void* block, int32_t offset) {{
  return reinterpret_cast<T*>(static_cast<uint8_t*>(block) + offset);
}}
)";

constexpr const char* kRegionAddressing = R"(
// An offset counts through the regions' buffers as if they lay end to end.
template <class T>
MIDGE_ALWAYS_INLINE T* at(Arena arena, int32_t offset) {{
{}}}
)";

constexpr const char* kDefinitions = R"(int {name}_init_state(void* state) {{
{resets}  return 0;
}}

{feeding}int {name}_invoke_shared({arena_type} arena, void* state) {{
{frame_check}  return midge::run_steps({buffers}, static_cast<uint8_t*>(state));
}}

int {name}_init({arena_type} arena) {{
{checks}  return {name}_init_state({state});
}}

int {name}_invoke({arena_type} arena) {{
  return {name}_invoke_shared(arena, {state});
}}

{accessors})";

constexpr const char* kSeedDeclarations = R"(
/* The model draws random numbers. After {name}_init() they are the same each time, until this starts
 * another sequence. The second function is for the state of {name}_invoke_shared(). */
void {name}_seed({arena_type} arena, uint64_t seed);
void {name}_seed_state(void* state, uint64_t seed);
)";

constexpr const char* kSeedDefinitions = R"(
void {name}_seed_state(void* state, uint64_t seed) {{
{stores}}}

void {name}_seed({arena_type} arena, uint64_t seed) {{ {name}_seed_state({state}, seed); }}
)";

constexpr const char* kEthosUFaults = R"(
 *
 * Or what the Ethos-U led to:
 * 7 ethosu_invoke_v3() failed. Its log says why. Check that vela's --accelerator-config and
 *   --memory-mode are this chip's, and that the NPU can reach the constants and the arena.
 * 8 Arm's Ethos-U core driver is not linked.
 * 9 ethosu_reserve_driver() returned null. Check that ethosu_init() returned 0.
 * 10 The model needs fast memory, and ethosu_init() got none. Give it some, or run vela with
 *   --memory-mode Shared_Sram.)";
static_assert(static_cast<int>(Outcome::kAcceleratorFailed) == 7 &&
              static_cast<int>(Outcome::kNoDriver) == 8 &&
              static_cast<int>(Outcome::kNoDevice) == 9 &&
              static_cast<int>(Outcome::kNoFastMemory) == 10);

constexpr const char* kEthosUFunctions = R"(
// The Ethos-U's driver invalidates whole lines of the data cache, so the tensors start on one.
void* first_cache_line(void* arena) {
  return static_cast<uint8_t*>(arena) + (0 - reinterpret_cast<uintptr_t>(arena)) % 32;
}
)";
static_assert(kNpuCacheLine == 32);

std::string print_alignment_check(const std::string& pointer) {
  return fmt::format(
      "  if ({0} == nullptr || reinterpret_cast<uintptr_t>({0}) % 16 != 0) return -1;\n", pointer);
}

std::string print_all_resets(const Program& program) {
  if (program.states.empty()) return "  (void)state;\n";
  return print_alignment_check("state") + print_resets(program, 0, program.states.size(), "  ");
}

// C has no empty arrays.
uint32_t array_size(uint32_t bytes) { return std::max(bytes, kBufferAlignment); }

class ApiPrinter {
 public:
  ApiPrinter(const Program& program, const std::string& name)
      : program_(program),
        name_(name),
        macro_(upper_case(name)),
        arena_type_(arena_type(program, name)),
        state_bytes_(state_offsets(program).back()),
        feed_((program.listener ? print_audio_api : print_feed_api)(program, name, arena_type_,
                                                                    buffers(), state())) {}

  ApiText run() {
    for (size_t i = 0; i < program_.inputs.size(); ++i) add_input(i);
    for (size_t i = 0; i < program_.outputs.size(); ++i) add_output(i);
    add_seeding();
    return {header(), addressing(), definitions()};
  }

 private:
  bool has_regions() const { return !program_.regions.empty(); }

  std::string header() const {
    using fmt::literals::operator""_a;
    return fmt::format(
        fmt::runtime(kHeader), "banner"_a = banner(), "name"_a = name_, "NAME"_a = macro_,
        "usage"_a = usage(), "memory"_a = memory(), "arena_type"_a = arena_type_,
        "shared_bytes"_a = shared_bytes(), "state"_a = state_bytes_,
        "feeding"_a = feed_.declarations, "shared_feeding"_a = feed_.shared_declarations,
        "npu_faults"_a = uses_npu(program_) ? kEthosUFaults : "", "tensors"_a = declarations_);
  }

  // The lines of the header's example that follow NAME_init().
  const char* typical_use() const {
    if (program_.listener) {
      return "...for each block of `count` `samples` from the microphone...\n"
             "while ({0}_feed_audio(arena, &samples, &count) == {1}_DECIDED) {{\n"
             "  ...read {0}_output_0(arena)...\n}}";
    }
    if (program_.stream) {
      return "for (int y = 0; y < {1}_FRAME_ROWS; ++y) {0}_feed_row(arena, next_row());\n"
             "{0}_invoke(arena);\n...read {0}_output_0(arena)...";
    }
    return "...fill {0}_input_0(arena)...\n{0}_invoke(arena);\n...read {0}_output_0(arena)...";
  }

  std::string usage() const {
    const std::string code = declare_arena(program_, name_, "_Alignas(16)") + name_ +
                             "_init(arena);\n" +
                             fmt::format(fmt::runtime(typical_use()), name_, macro_);
    std::string text;
    for (const std::string_view line : split_lines(code)) text += fmt::format(" *   {}\n", line);
    return text;
  }

  std::string memory() const {
    using fmt::literals::operator""_a;
    if (!has_regions()) {
      return fmt::format(fmt::runtime(kOneArena), "NAME"_a = macro_,
                         "bytes"_a = array_size(program_.arena_bytes));
    }
    std::string macros;
    std::string members;
    for (const ProgramRegion& region : program_.regions) {
      macros +=
          fmt::format("#define {} {}\n", region_macro(region, name_), array_size(region.bytes()));
      members += fmt::format("  void* {};\n", region_member(region));
    }
    return fmt::format(fmt::runtime(kRegions), "name"_a = name_, "macros"_a = macros,
                       "members"_a = members);
  }

  std::string shared_bytes() const {
    if (!has_regions()) {
      return fmt::format("#define {}_SHARED_BYTES {}\n", macro_,
                         program_.arena_bytes - state_bytes_);
    }
    std::string text;
    for (const ProgramRegion& region : program_.regions) {
      text += fmt::format("#define {}_SHARED_BYTES_IN_{} {}\n", macro_, upper_case(region.name),
                          region.buffer_bytes);
    }
    return text;
  }

  std::string addressing() const {
    if (!has_regions())
      return fmt::format(kAddressing, "uint8_t*") + (uses_npu(program_) ? kEthosUFunctions : "");
    std::string cases;
    for (const ProgramRegion& region : program_.regions) {
      const std::string test =
          &region == &program_.regions.back() ? "" : fmt::format("if (offset < {}) ", region.end());
      cases += fmt::format("  {}return at<T>(arena->{}, offset - {});\n", test,
                           region_member(region), region.start);
    }
    return fmt::format(kAddressing, arena_type_) + fmt::format(kRegionAddressing, cases);
  }

  std::string definitions() const {
    using fmt::literals::operator""_a;
    std::string checks =
        has_regions() ? "  if (arena == nullptr) return -1;\n" : print_alignment_check("arena");
    for (const ProgramRegion& region : program_.regions)
      checks += print_alignment_check("arena->" + region_member(region));
    return fmt::format(fmt::runtime(kDefinitions), "name"_a = name_, "arena_type"_a = arena_type_,
                       "resets"_a = print_all_resets(program_), "checks"_a = checks,
                       "buffers"_a = buffers(), "state"_a = state(),
                       "feeding"_a = feed_.definitions, "frame_check"_a = feed_.frame_check,
                       "accessors"_a = accessors_);
  }

  // The C++ for the Arena that the buffers' offsets count in.
  std::string buffers() const {
    if (has_regions()) return "arena";
    return fmt::format("static_cast<uint8_t*>({})",
                       uses_npu(program_) ? "midge::first_cache_line(arena)" : "arena");
  }

  // The C++ for the state, where it follows the buffers of its arena or its region.
  std::string state() const {
    if (!has_regions()) return fmt::format("midge::at<uint8_t>(arena, {}_SHARED_BYTES)", macro_);
    for (const ProgramRegion& region : program_.regions) {
      if (region.state_bytes == 0) continue;
      return fmt::format("midge::at<uint8_t>(arena->{}, {})", region_member(region),
                         region.buffer_bytes);
    }
    return "nullptr";
  }

  void add_input(size_t index) {
    const ProgramTensor& tensor = program_.inputs[index];
    const std::string function = fmt::format("{}_input_{}", name_, index);
    describe(tensor, function, duties_for_input(program_, index));
    if (!program_.streams(index)) add_accessor("", c_type(tensor.type), function, tensor.memory);
  }

  void add_output(size_t index) {
    const ProgramTensor& tensor = program_.outputs[index];
    const std::string function = fmt::format("{}_output_{}", name_, index);
    describe(tensor, function, duties_for_output(program_.output_end(index)));
    add_accessor("const ", c_type(tensor.type), function, tensor.memory);
    if (!tensor.is_bounded) return;

    const std::string signature = fmt::format("int32_t {}_rows({} arena)", function, arena_type_);
    declarations_ += block_comment({fmt::format(
        "Its number of rows, along axis {}, depends on the data, and SHAPE, COUNT and "
        "BYTES are for the most that there can be. After an invocation, this gives the "
        "true number. Zeros follow those rows.",
        tensor.row_axis)});
    declarations_ += signature + ";\n";
    accessors_ +=
        fmt::format("{} {{ return *{}; }}\n", signature, address("int32_t", tensor.row_count()));
  }

  void add_seeding() {
    using fmt::literals::operator""_a;
    const std::vector<uint32_t> offsets = state_offsets(program_);
    std::string stores;
    for (size_t i = 0; i < program_.states.size(); ++i) {
      if (!program_.states[i].is_random) continue;
      stores += fmt::format(
          "  midge::RandomState::restart(midge::at<uint64_t>(state, {}), seed);\n", offsets[i]);
    }
    if (stores.empty()) return;
    declarations_ += fmt::format(fmt::runtime(kSeedDeclarations), "name"_a = name_,
                                 "arena_type"_a = arena_type_);
    accessors_ +=
        fmt::format(fmt::runtime(kSeedDefinitions), "name"_a = name_, "arena_type"_a = arena_type_,
                    "stores"_a = stores, "state"_a = state());
  }

  void describe(const ProgramTensor& tensor, const std::string& function,
                const std::vector<std::string>& duties) {
    int64_t count = 1;
    for (const int32_t dim : tensor.shape) count *= dim;
    declarations_ += fmt::format(
        "\n/* \"{1}\", {2} */\n{9}#define {0}_RANK {3}\n#define {0}_SHAPE {{{4}}}\n"
        "#define {0}_COUNT {5}\n#define {0}_BYTES {6}\n#define {0}_SCALE {7}\n"
        "#define {0}_ZERO_POINT ({8})\n",
        upper_case(function), comment_text(tensor.name), type_name(tensor.type),
        tensor.shape.size(),
        tensor.shape.empty() ? "1" : fmt::format("{}", fmt::join(tensor.shape, ", ")), count,
        tensor.bytes, float_literal(tensor.scale, true), tensor.zero_point, block_comment(duties));
  }

  void add_accessor(const char* qualifier, const char* type, const std::string& function,
                    const ProgramMemory& memory) {
    const std::string signature =
        fmt::format("{}{}* {}({} arena)", qualifier, type, function, arena_type_);
    declarations_ += signature + ";\n";
    accessors_ += fmt::format("{} {{ return {}; }}\n", signature, address(type, memory));
  }

  std::string address(const char* type, const ProgramMemory& memory) const {
    return fmt::format("midge::at<{}>({}, {})", type, buffers(),
                       program_.buffers[memory.id].offset + memory.offset);
  }

  const Program& program_;
  std::string name_;
  std::string macro_;
  std::string arena_type_;
  uint32_t state_bytes_;
  FeedText feed_;
  std::string declarations_;  // Of the inputs and outputs.
  std::string accessors_;
};

}  // namespace

ApiText print_c_api(const Program& program, const std::string& name) {
  return ApiPrinter(program, name).run();
}

std::string print_resets(const Program& program, size_t begin, size_t end, const char* indent) {
  const std::vector<uint32_t> offsets = state_offsets(program);
  std::string text;
  for (size_t i = begin; i < end; ++i) {
    const StatePiece& piece = program.states[i];
    if (piece.bytes == 0) continue;
    text += indent;
    if (piece.pattern == (piece.pattern & 0xFF) * 0x01010101U) {
      text += fmt::format("memset(midge::at<uint8_t>(state, {}), {:#x}, {});\n", offsets[i],
                          piece.pattern & 0xFF, piece.bytes);
    } else {
      text +=
          fmt::format("for (int i = 0; i < {}; ++i) midge::at<uint32_t>(state, {})[i] = {:#x};\n",
                      divide_up(piece.bytes, 4), offsets[i], piece.pattern);
    }
  }
  return text;
}

std::string arena_type(const Program& program, const std::string& name) {
  return program.regions.empty() ? "void*" : fmt::format("const {}_regions*", name);
}

// The prefix keeps it clear of C's keywords, and of vendors' macros such as SRAM.
std::string region_member(const ProgramRegion& region) { return "in_" + region.name; }

std::string region_macro(const ProgramRegion& region, const std::string& name) {
  return upper_case(fmt::format("{}_BYTES_IN_{}", name, region.name));
}

std::string declare_arena(const Program& program, const std::string& name,
                          const std::string& aligned) {
  if (program.regions.empty())
    return fmt::format("{} static uint8_t arena[{}_ARENA_BYTES];\n", aligned, upper_case(name));
  std::string text;
  std::vector<std::string> blocks;
  for (const ProgramRegion& region : program.regions) {
    blocks.push_back(region_member(region));
    text += fmt::format("{} static uint8_t {}[{}];\n", aligned, blocks.back(),
                        region_macro(region, name));
  }
  return text + fmt::format(
                    "static const {0}_regions regions = {{{1}}};\n"
                    "static const {0}_regions* const arena = &regions;\n",
                    name, fmt::join(blocks, ", "));
}

}  // namespace midge::host
