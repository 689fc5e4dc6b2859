#include "compiler/emit/arduino_library.h"

#include <fmt/format.h>

#include "base/text.h"
#include "compiler/emit/c_api.h"
#include "compiler/emit/emit.h"

namespace midge::host {
namespace {

constexpr const char* kProperties = R"(# {banner}. Compile the model again rather than edit this.
name={name}
version={version}
author=midge compile
maintainer=midge compile
sentence=The model {name}, compiled for {target}.
paragraph=It needs no interpreter. {name}.h describes its functions.
category=Data Processing
url=
architectures=*
includes={name}.h
)";

// Arduino then builds the sources only for a board that has no archive.
constexpr const char* kPrecompiled = "precompiled=full\n";

constexpr const char* kExample = R"(// {banner}. Save a copy before you edit this.
//
// Checks that this board computes what midge did, and prints the time of one inference.
#include <{name}.h>
#include <string.h>

{arena}
void print_self_test() {{
  const int result = {name}_self_test(arena);
  if (result == 0) {{
    Serial.println("The self-test passed.");
  }} else if (result == -2) {{
    Serial.println("This model has no self-test. {name}_self_test.cpp says why.");
  }} else {{
    Serial.print("The self-test FAILED. See {name}.h for code ");
    Serial.println(result);
  }}
}}

void print_time() {{
{clearing}  {name}_init(arena);
{start}  const unsigned long elapsed = micros() - start;
  if (result == 0) {{
    Serial.print("One inference took ");
    Serial.print(elapsed);
    Serial.println(" microseconds.");
  }} else {{
    Serial.print("The model did not run on inputs of zero. See {name}.h for code ");
    Serial.println(result);
  }}
}}

void setup() {{
  Serial.begin(115200);
  while (!Serial) delay(10);  // A board with native USB waits for the serial monitor.
  print_self_test();
  print_time();
}}

void loop() {{}}
)";

constexpr const char* kStart =
    R"(  // Your own sketch fills {0}_input_0(arena) here, and reads {0}_output_0(arena) afterwards.
  const unsigned long start = micros();
  const int result = {0}_invoke(arena);
)";

constexpr const char* kStartFeeding =
    R"(  // Your own sketch takes each row from its sensor, and reads {0}_output_0(arena) afterwards.
  static const uint8_t row[{1}_ROW_BYTES] = {{0}};
  const unsigned long start = micros();
  for (int y = 0; y < {1}_FRAME_ROWS; ++y) {0}_feed_row(arena, row);
  const int result = {0}_invoke(arena);
)";

constexpr const char* kStartListening =
    R"(  // Your own sketch feeds each block from its microphone, and reads {0}_output_0(arena) after
  // each decision. The time includes that of the features.
  static const int16_t block[64] = {{0}};
  const unsigned long start = micros();
  int result = 0;
  while (result == 0) {{
    const int16_t* samples = block;
    size_t count = sizeof block / sizeof block[0];
    result = {0}_feed_audio(arena, &samples, &count);
  }}
  if (result == {1}_DECIDED) result = 0;
)";

std::string print_arena(const Program& program, const std::string& name) {
  const char* advice =
      "// Give each block the attribute that puts it in its memory on your board. Until you do,\n"
      "// they all lie in ordinary RAM.\n";
  return (program.regions.empty() ? "" : advice) + declare_arena(program, name, "alignas(16)");
}

std::string print_start(const Program& program, const std::string& name) {
  const char* text = program.listener ? kStartListening : program.stream ? kStartFeeding : kStart;
  return fmt::format(fmt::runtime(text), name, upper_case(name));
}

std::string print_clearing(const Program& program) {
  constexpr const char* kClear = "  memset({0}, 0, sizeof {0});\n";
  std::string text = program.regions.empty() ? fmt::format(kClear, "arena") : "";
  for (const ProgramRegion& region : program.regions)
    text += fmt::format(kClear, region_member(region));
  return text;
}

}  // namespace

std::map<std::string, std::string> as_arduino_library(
    const std::map<std::string, std::string>& files, const Program& program,
    const std::string& name, const std::string& target, bool has_archives) {
  using fmt::literals::operator""_a;
  std::map<std::string, std::string> library;
  for (const auto& [path, bytes] : files) {
    if (path != "CMakeLists.txt") library[kArduinoSources + path] = bytes;
  }
  library["library.properties"] =
      fmt::format(fmt::runtime(kProperties), "banner"_a = banner(), "name"_a = name,
                  "version"_a = MIDGE_VERSION, "target"_a = target) +
      (has_archives ? kPrecompiled : "");
  library["examples/SelfTest/SelfTest.ino"] =
      fmt::format(fmt::runtime(kExample), "banner"_a = banner(), "name"_a = name,
                  "arena"_a = print_arena(program, name), "start"_a = print_start(program, name),
                  "clearing"_a = print_clearing(program));
  return library;
}

}  // namespace midge::host
