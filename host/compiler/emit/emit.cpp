#include "compiler/emit/emit.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "compiler/emit/c_api.h"
#include "compiler/emit/c_text.h"
#include "compiler/emit/kernel_headers.h"
#include "compiler/emit/requirements.h"
#include "compiler/emit/steps.h"
#include "compiler/memory/plan.h"
#include "formats/generated_file.h"
#include "midge/error.h"
#include "midge/kernels/npu/ethos_u.h"
#include "midge/kernels/targets/pie/assembly.h"
#include "sources/source_tree.h"

namespace midge::host {
namespace {

constexpr size_t kLongestName = 64;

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

{addressing}{functions}
int run_steps(Arena arena, uint8_t* state) {{
  (void)arena;
  (void)state;
{statements}  return 0;
}}

}}  // namespace
}}  // namespace midge

{api}{cpu_check_end}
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

int {name}_self_test({arena_type} arena) {{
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

// The usual 8 bytes are too few for an NPU, and for the tables of the ESP32-S3's kernels.
uint32_t constant_alignment(const Program& program) {
  if (uses_npu(program)) return EthosU::kAlignment;
  const bool uses_pie = std::any_of(
      program.steps.begin(), program.steps.end(),
      [](const ProgramStep& step) { return step.kernel->reflection->isa == Isa::kPie; });
  return uses_pie ? pie::kVectorBytes : 8;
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
  const ApiText api = print_c_api(program, name);
  const CpuCheck cpu_check = print_cpu_check(program, name);

  std::map<std::string, std::string> files;
  copy_headers(headers, files);
  files[name + ".h"] = api.header;
  files[name + ".cpp"] =
      fmt::format(fmt::runtime(kSource), "banner"_a = banner(), "name"_a = name, "NAME"_a = macro,
                  "includes"_a = includes, "is_old_cpp"_a = kIsOldCpp, "dialect"_a = kDialect,
                  "dialect_end"_a = kDialectEnd, "cpu_check"_a = cpu_check.start,
                  "cpu_check_end"_a = cpu_check.end, "declarations"_a = constants.declarations(),
                  "functions"_a = steps.functions, "statements"_a = steps.statements,
                  "addressing"_a = api.addressing, "api"_a = api.definitions);
  files[name + "_constants.c"] = fmt::format(fmt::runtime(kConstants), "banner"_a = banner(),
                                             "alignment"_a = constant_alignment(program),
                                             "definitions"_a = constants.definitions());
  files["CMakeLists.txt"] = emit_cmake_lists({name});
  return files;
}

void add_self_test(const Program& program, const std::string& name, const std::string& statements,
                   std::map<std::string, std::string>& files) {
  using fmt::literals::operator""_a;
  copy_headers({"midge/base/self_test.h"}, files);
  files[name + "_self_test.cpp"] =
      fmt::format(fmt::runtime(kSelfTest), "banner"_a = banner(), "name"_a = name,
                  "is_old_cpp"_a = kIsOldCpp, "dialect"_a = kDialect, "dialect_end"_a = kDialectEnd,
                  "arena_type"_a = arena_type(program, name), "statements"_a = statements);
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
