#include "compiler/emit/emit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "compiler/emit/c_text.h"
#include "compiler/emit/kernel_headers.h"
#include "compiler/emit/requirements.h"
#include "compiler/emit/steps.h"
#include "compiler/memory/plan.h"
#include "formats/generated_file.h"
#include "midge/error.h"
#include "midge/kernels/npu/ethos_u.h"
#include "midge/kernels/targets/pie/assembly.h"
#include "midge/plan/planner.h"
#include "sources/source_tree.h"

namespace midge::host {
namespace {

constexpr size_t kLongestName = 64;

constexpr const char* kHeader =
    R"(/* {banner}. Compile the model again rather than edit this.
 *
 *   _Alignas(16) static uint8_t arena[{NAME}_ARENA_BYTES];
 *   {name}_init(arena);
 *   ...fill {name}_input_0(arena)...
 *   {name}_invoke(arena);
 *   ...read {name}_output_0(arena)...
 */
#ifndef {NAME}_MIDGE_H
#define {NAME}_MIDGE_H

#include <stdbool.h>
#include <stdint.h>

/* All the RAM that one instance needs, the stack aside. It is yours, and 16-byte aligned. */
#define {NAME}_ARENA_BYTES {arena}

#ifdef __cplusplus
extern "C" {{
#endif

/* Call it first, and again to reset the model's state. Returns 0, or -1 for a null or misaligned
 * arena. */
int {name}_init(void* arena);

/* Runs the model once, and may overwrite the inputs. Returns 0, or what the input values led to:
 * 2 an index out of range, 3 an integer division by zero, 4 a value that an operator is not defined
 * for, 5 a size other than the planned one, 6 a loop that does not end.{npu_faults} */
int {name}_invoke(void* arena);

/* Runs the model on seeded inputs, overwriting the arena and the state. Returns 0 if this chip
 * computes what midge did, 1 if it does not, or a code of the two functions above. It returns -2 if
 * midge could not run the model, and {name}_self_test.cpp then says why. */
int {name}_self_test(void* arena);

/* For models that take turns in one arena: it then needs the largest of their SHARED_BYTES, and
 * each model keeps its own 16-byte aligned state. Inputs and outputs are in the shared arena. */
#define {NAME}_SHARED_BYTES {shared}
#define {NAME}_STATE_BYTES {state}
int {name}_init_state(void* state);
int {name}_invoke_shared(void* arena, void* state);

/* A real value is SCALE * (stored value - ZERO_POINT). SCALE is 0 where nothing is quantised. */
{tensors}
#ifdef __cplusplus
}}
#endif

#endif
)";

constexpr const char* kSource =
    R"(// {banner}. Compile the model again rather than edit this.
#include "{name}.h"

#if {is_old_cpp}
#error "{name}.cpp needs -std=gnu++14 or later. For C or C++11, use midge compile --archive."
#else

// A fused multiply-add rounds once instead of twice, which would make results differ by chip.
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
// Arduino builds for size, and a sketch cannot ask for anything else.
#if defined(ARDUINO) && defined(__OPTIMIZE_SIZE__)
#pragma GCC optimize("O2")
#endif
// GCC 12 may rebase a loop's pointers on null, take that for a fault, and drop the whole layer.
#pragma GCC optimize("fp-contract=off", "no-delete-null-pointer-checks")
#endif

{dialect}
#include "midge/kernels/core/isa.h"

{cpu_check}
{includes}
// Define these to time the layers. A layer may take several steps, between those of others.
#ifndef {NAME}_BEFORE_LAYER
#define {NAME}_BEFORE_LAYER(subgraph, index)
#define {NAME}_AFTER_LAYER(subgraph, index)
#endif

extern "C" {{
{declarations}}}

namespace midge {{
namespace {{

template <class T>
T* at(void* block, int32_t offset) {{
  return reinterpret_cast<T*>(static_cast<uint8_t*>(block) + offset);
}}
{npu_functions}{functions}
int run_steps(uint8_t* arena, uint8_t* state) {{
  (void)arena;
  (void)state;
{statements}  return 0;
}}

}}  // namespace
}}  // namespace midge

int {name}_init_state(void* state) {{
{resets}  return 0;
}}

int {name}_invoke_shared(void* arena, void* state) {{
  return midge::run_steps(static_cast<uint8_t*>({buffers}), static_cast<uint8_t*>(state));
}}

int {name}_init(void* arena) {{
  if (arena == nullptr || reinterpret_cast<uintptr_t>(arena) % 16 != 0) return -1;
  return {name}_init_state(midge::at<uint8_t>(arena, {NAME}_SHARED_BYTES));
}}

int {name}_invoke(void* arena) {{
  return {name}_invoke_shared(arena, midge::at<uint8_t>(arena, {NAME}_SHARED_BYTES));
}}

{accessors}{cpu_check_end}
{dialect_end}
#endif  // The language level.
)";

// A file of its own, so that even a build without -ffunction-sections can leave it out.
constexpr const char* kSelfTest =
    R"(// {banner}. Compile the model again rather than edit this.
#include "{name}.h"

#if !({is_old_cpp})  // Otherwise {name}.cpp says what to do.

{dialect}
#include "midge/base/self_test.h"

int {name}_self_test(void* arena) {{
  using namespace midge::self_test;
  if ({name}_init(arena) != 0) return -1;
{statements}}}

{dialect_end}
#endif
)";

// MSVC's __cplusplus says nothing about its level.
constexpr const char* kIsOldCpp = "__cplusplus < 201402L && !defined(_MSC_VER)";

constexpr const char* kDialect =
    R"(#include <math.h>
#include <string.h>

#ifdef __clang__
#pragma clang diagnostic ignored "-Wc++17-extensions"
#endif

// Nothing here throws. A compiler that is not told so refers to the C++ library, which a C project
// does not link, and to the unwinder. It is told only now, as C++'s <math.h> has try blocks.
#if defined(__clang__) && defined(__EXCEPTIONS)
#pragma clang attribute push(__attribute__((nothrow)), apply_to = hasType(functionType))
#elif defined(__GNUC__) && defined(__EXCEPTIONS)
#pragma GCC optimize("no-exceptions")
#endif
)";

constexpr const char* kDialectEnd = R"(#if defined(__clang__) && defined(__EXCEPTIONS)
#pragma clang attribute pop
#endif
)";

// GCC takes the runtime's C++17 in C++14 too, with warnings that before GCC 12 have no flag.
constexpr const char* kQuietInCpp14 = R"(#if defined(__GNUC__) && __cplusplus < 201703L
#pragma GCC system_header
#endif
)";

constexpr const char* kConstants =
    R"(/* {banner}: the weights, in the layouts that the kernels read. */
#include <math.h>
#include <stdint.h>

/* Vector loads are fastest when they do not straddle cache lines. */
#define ALIGNMENT (sizeof(void*) == 8 ? 64 : {alignment})
#ifdef __cplusplus
#define CONSTANT extern "C" alignas(ALIGNMENT) const
#else
#define CONSTANT _Alignas(ALIGNMENT) const
#endif
{definitions})";

constexpr const char* kCMakeLists =
    R"(# {banner}. Use add_subdirectory() on this folder, and link {names}.
cmake_minimum_required(VERSION 3.13)
project({name} LANGUAGES C CXX)
)";

constexpr const char* kCMakeLibrary = R"(
add_library({name} STATIC {name}.cpp {name}_constants.c {name}_self_test.cpp)
target_include_directories({name} PUBLIC ${{CMAKE_CURRENT_SOURCE_DIR}})
target_compile_features({name} PRIVATE c_std_11 cxx_std_17)
if(NOT MSVC)
  target_compile_options({name} PRIVATE -O2 $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
  target_link_libraries({name} PUBLIC m)
endif()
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

// The C++ for the address that the buffers' offsets count from.
const char* start_of_buffers(const Program& program) {
  return uses_npu(program) ? "midge::first_cache_line(arena)" : "arena";
}

struct EndpointsText {
  std::string declarations;
  std::string definitions;
};

void print_endpoint(const Program& program, const ProgramTensor& tensor,
                    const std::string& function, bool is_output, EndpointsText& text) {
  const std::string type = c_type(tensor.type);
  const std::string signature =
      fmt::format("{}{}* {}(void* arena)", is_output ? "const " : "", type, function);
  int64_t count = 1;
  for (const int32_t dim : tensor.shape) count *= dim;
  text.declarations += fmt::format(
      "\n/* \"{1}\", {2} */\n#define {0}_RANK {3}\n#define {0}_SHAPE {{{4}}}\n#define {0}_COUNT "
      "{5}\n"
      "#define {0}_BYTES {6}\n#define {0}_SCALE {7}\n#define {0}_ZERO_POINT ({8})\n{9};\n",
      upper_case(function), comment_text(tensor.name), type_name(tensor.type), tensor.shape.size(),
      tensor.shape.empty() ? "1" : fmt::format("{}", fmt::join(tensor.shape, ", ")), count,
      tensor.bytes, float_literal(tensor.scale, true), tensor.zero_point, signature);
  text.definitions += fmt::format("{} {{ return midge::at<{}>({}, {}); }}\n", signature, type,
                                  start_of_buffers(program),
                                  program.buffers[tensor.memory.id].offset + tensor.memory.offset);
  if (!tensor.is_bounded) return;

  const std::string rows = fmt::format("int32_t {}_rows(void* arena)", function);
  text.declarations += fmt::format(
      "/* Its number of rows depends on the data, and SHAPE, COUNT and BYTES are for the most "
      "that\n"
      " * there can be. After an invocation, this gives the true number. Zeros follow those rows. "
      "*/\n"
      "{};\n",
      rows);
  text.definitions +=
      fmt::format("{} {{ return *midge::at<int32_t>({}, {}); }}\n", rows, start_of_buffers(program),
                  program.buffers[tensor.memory.id].offset + tensor.row_count().offset);
}

EndpointsText print_endpoints(const Program& program, const std::string& name) {
  EndpointsText text;
  for (size_t i = 0; i < program.inputs.size(); ++i) {
    print_endpoint(program, program.inputs[i], fmt::format("{}_input_{}", name, i), false, text);
  }
  for (size_t i = 0; i < program.outputs.size(); ++i) {
    print_endpoint(program, program.outputs[i], fmt::format("{}_output_{}", name, i), true, text);
  }
  return text;
}

// The usual 8 bytes are too few for an NPU, and for the tables of the ESP32-S3's kernels.
uint32_t constant_alignment(const Program& program) {
  if (uses_npu(program)) return EthosU::kAlignment;
  const bool uses_pie = std::any_of(
      program.steps.begin(), program.steps.end(),
      [](const ProgramStep& step) { return step.kernel->reflection->isa == Isa::kPie; });
  return uses_pie ? pie::kVectorBytes : 8;
}

std::string print_resets(const Program& program) {
  if (program.states.empty()) return "  (void)state;\n";
  const std::vector<uint32_t> offsets = state_offsets(program);
  std::string text =
      "  if (state == nullptr || reinterpret_cast<uintptr_t>(state) % 16 != 0) return -1;\n";
  for (size_t i = 0; i < program.states.size(); ++i) {
    const StatePiece& piece = program.states[i];
    if (piece.bytes == 0) continue;
    if (piece.pattern == (piece.pattern & 0xFF) * 0x01010101U) {
      text += fmt::format("  memset(midge::at<uint8_t>(state, {}), {:#x}, {});\n", offsets[i],
                          piece.pattern & 0xFF, piece.bytes);
    } else {
      text +=
          fmt::format("  for (int i = 0; i < {}; ++i) midge::at<uint32_t>(state, {})[i] = {:#x};\n",
                      divide_up(piece.bytes, 4), offsets[i], piece.pattern);
    }
  }
  return text;
}

// With two models' folders on the include path, one source file can meet both copies of a header,
// and `#pragma once` does not take them for the same.
std::string with_include_guard(const std::string& path, std::string text) {
  constexpr std::string_view kPragma = "#pragma once\n";
  const size_t at = text.find(kPragma);
  if (at == std::string::npos) return text;
  std::string guard = upper_case(path);
  std::replace_if(
      guard.begin(), guard.end(), [](char letter) { return letter == '/' || letter == '.'; }, '_');
  text.replace(at, kPragma.size(), fmt::format("#ifndef {0}\n#define {0}\n", guard));
  return text + fmt::format("\n#endif  // {}\n", guard);
}

// The runtime's headers name each other from its root. Named from beside each other instead, they
// need no include path, which an Arduino sketch has no way to set.
// A compiler joins the steps of nested includes, so each takes the shortest way: Windows allows a
// path only 260 characters.
std::string with_relative_includes(const std::string& path, std::string text) {
  constexpr std::string_view kRooted = "\n#include \"midge/";
  const Path folder = Path(path).parent_path();
  for (size_t at = 0; (at = text.find(kRooted, at)) != std::string::npos; ++at) {
    const size_t start = text.find('"', at) + 1;
    const size_t length = text.find('"', start) - start;
    const Path header = text.substr(start, length);
    text.replace(start, length, header.lexically_relative(folder).generic_string());
  }
  return text;
}

// Adds these headers of the runtime to the folder, with all that they include.
void copy_headers(const std::vector<std::string>& headers,
                  std::map<std::string, std::string>& files) {
  const SourceTree tree;
  for (const std::string& path : tree.closure(headers)) {
    files[path] = fmt::format("// {}, as a copy of the runtime's header.\n", banner()) +
                  kQuietInCpp14 +
                  with_include_guard(path, with_relative_includes(path, tree.text(path)));
  }
}

}  // namespace

std::string banner() { return mark_of(Maker::kCompile) + " " MIDGE_VERSION; }

void check_name(const std::string& name) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (name.empty() || name.size() > kLongestName ||
      std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
      !std::all_of(name.begin(), name.end(), is_allowed)) {
    throw Error(
        fmt::format("\"{}\" cannot name C functions. Use up to {} letters, digits and underscores, "
                    "starting with a letter.",
                    comment_text(name), kLongestName));
  }
  // The folder is on the include path, where NAME.h would hide the C library's header.
  for (const char* taken : {"math", "string", "stdint", "stddef", "stdbool", "stdlib", "stdio",
                            "float", "limits", "features", "time"}) {
    if (upper_case(name) == upper_case(taken)) {
      throw Error(fmt::format(
          "{0}.h would hide the C library's header. Use a name such as {0}_net.", name));
    }
  }
}

std::map<std::string, std::string> emit_folder(const Program& program, const std::string& name) {
  using fmt::literals::operator""_a;
  const std::string macro = upper_case(name);
  const std::vector<std::string> headers = kernel_headers(program);
  std::string includes;
  for (const std::string& header : headers) includes += fmt::format("#include \"{}\"\n", header);
  ConstantPool constants(program, name);
  const StepsText steps = print_steps(program, macro, constants);
  const EndpointsText endpoints = print_endpoints(program, name);
  const CpuCheck cpu_check = print_cpu_check(program, name);
  const uint32_t state_bytes = state_offsets(program).back();

  std::map<std::string, std::string> files;
  copy_headers(headers, files);
  files[name + ".h"] =
      fmt::format(fmt::runtime(kHeader), "banner"_a = banner(), "name"_a = name, "NAME"_a = macro,
                  "arena"_a = std::max<uint32_t>(program.arena_bytes, 16),
                  "shared"_a = program.arena_bytes - state_bytes, "state"_a = state_bytes,
                  "npu_faults"_a = uses_npu(program) ? kEthosUFaults : "",
                  "tensors"_a = endpoints.declarations);
  files[name + ".cpp"] =
      fmt::format(fmt::runtime(kSource), "banner"_a = banner(), "name"_a = name, "NAME"_a = macro,
                  "includes"_a = includes, "is_old_cpp"_a = kIsOldCpp, "dialect"_a = kDialect,
                  "dialect_end"_a = kDialectEnd, "cpu_check"_a = cpu_check.start,
                  "cpu_check_end"_a = cpu_check.end, "declarations"_a = constants.declarations(),
                  "functions"_a = steps.functions, "statements"_a = steps.statements,
                  "resets"_a = print_resets(program), "buffers"_a = start_of_buffers(program),
                  "npu_functions"_a = uses_npu(program) ? kEthosUFunctions : "",
                  "accessors"_a = endpoints.definitions);
  files[name + "_constants.c"] = fmt::format(fmt::runtime(kConstants), "banner"_a = banner(),
                                             "alignment"_a = constant_alignment(program),
                                             "definitions"_a = constants.definitions());
  files["CMakeLists.txt"] = emit_cmake_lists({name});
  return files;
}

void add_self_test(const std::string& name, const std::string& statements,
                   std::map<std::string, std::string>& files) {
  using fmt::literals::operator""_a;
  copy_headers({"midge/base/self_test.h"}, files);
  files[name + "_self_test.cpp"] = fmt::format(
      fmt::runtime(kSelfTest), "banner"_a = banner(), "name"_a = name, "is_old_cpp"_a = kIsOldCpp,
      "dialect"_a = kDialect, "dialect_end"_a = kDialectEnd, "statements"_a = statements);
}

std::string emit_cmake_lists(const std::set<std::string>& names) {
  using fmt::literals::operator""_a;
  std::string text =
      fmt::format(fmt::runtime(kCMakeLists), "banner"_a = banner(), "name"_a = *names.begin(),
                  "names"_a = fmt::to_string(fmt::join(names, " or ")));
  for (const std::string& name : names)
    text += fmt::format(fmt::runtime(kCMakeLibrary), "name"_a = name);
  return text;
}

bool is_current_source(std::string_view text, const std::string& name) {
  return starts_with(text, fmt::format("// {}. ", banner())) &&
         text.find(fmt::format("#include \"{}.h\"", name)) != std::string_view::npos;
}

}  // namespace midge::host
