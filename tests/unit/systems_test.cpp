// What midge says and where it looks on each system, whichever one runs the test.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "base/text.h"
#include "midge/error.h"
#include "runner/tools/search.h"

namespace midge::host {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Environment environment_of(System system, const std::map<std::string, std::string>& variables) {
  return {system, [variables](const char* name) {
            const auto found = variables.find(name);
            return found != variables.end() ? found->second.c_str() : nullptr;
          }};
}

TEST(Systems, EachHasItsOwnCacheFolder) {
  const auto folder = [](System system) {
    return cache_folder(environment_of(system, {{"HOME", "/home"}, {"LOCALAPPDATA", "/local"}}));
  };
  EXPECT_EQ(folder(System::kLinux), "/home/.cache/midge");
  EXPECT_EQ(folder(System::kMacos), "/home/Library/Caches/midge");
  EXPECT_EQ(folder(System::kWindows), "/local/midge/cache");
  EXPECT_THAT(
      [] {
        cache_folder(environment_of(System::kWindows, {{"HOME", "/home"}}));
      },
      ThrowsMessage<Error>(HasSubstr("MIDGE_CACHE_DIR")));
}

TEST(Systems, EachHasItsOwnPlacesForTools) {
  const TemporaryFolder disk;
  const Path& root = disk.path();
  const std::string arduino = "packages/arduino/tools/arm-none-eabi-gcc/7-2017q4/bin/gcc";
  const Path on_linux = root / ".arduino15" / arduino;
  const Path on_macos = root / "Library/Arduino15" / arduino;
  const Path on_windows = root / "Local/Arduino15" / (arduino + ".exe");
  const Path from_arm = root / "Programs/Arm GNU Toolchain arm-none-eabi/14.2 rel1/bin/gcc.exe";
  for (const Path& path : {on_linux, on_macos, on_windows, from_arm}) write_file(path, "");
  write_file(root / "Programs/Other/14.2/bin/gcc.exe", "");

  const auto copies = [&](System system) {
    return installed_copies("gcc",
                            environment_of(system, {{"HOME", root},
                                                    {"LOCALAPPDATA", root / "Local"},
                                                    {"ProgramFiles(x86)", root / "Programs"}}));
  };
  EXPECT_THAT(copies(System::kLinux), ElementsAre(on_linux));
  EXPECT_THAT(copies(System::kMacos), ElementsAre(on_macos));
  EXPECT_THAT(copies(System::kWindows), ElementsAre(on_windows, from_arm));
}

TEST(Systems, EachHasItsOwnInstallCommands) {
  const auto search = [](const char* name, System system) {
    return [=] {
      Target target = find_target(name);
      target.toolchain.gcc_names = {"no-such-gcc"};
      target.emulated_board->emulator[0] = "no-such-emulator";
      find_tools(target, environment_of(system, {}));
    };
  };
  const auto says = [](const char* text) { return ThrowsMessage<Error>(HasSubstr(text)); };
  EXPECT_THAT(search("cortex-m4", System::kMacos),
              says("\n  brew install --cask gcc-arm-embedded\n  brew install qemu\n"));
  EXPECT_THAT(search("cortex-m4", System::kWindows),
              says("\n  winget install Arm.GnuArmEmbeddedToolchain\n  winget install Software"));
  EXPECT_THAT(search("rv32imc", System::kWindows), says("set MIDGE_RISCV_GCC to its path"));
  EXPECT_THAT(search("aarch64", System::kWindows), says("wsl --install"));
}

TEST(Systems, AFileNameStaysOneWordInEachShell) {
  EXPECT_EQ(file_argument("it's $(mine)", System::kLinux), R"x('it'\''s $(mine)')x");
  EXPECT_EQ(file_argument(R"(C:\models\a.tflite)", System::kWindows), R"(C:\models\a.tflite)");
  EXPECT_EQ(file_argument("it's $(mine) & `“a\"", System::kWindows),
            R"x("it's `$(mine) & ```“a""")x");
}

}  // namespace
}  // namespace midge::host
