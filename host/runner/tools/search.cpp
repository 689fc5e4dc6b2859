#include "runner/tools/search.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <set>

#include "base/text.h"
#include "midge/error.h"
#include "runner/tools/process.h"

namespace midge::host {
namespace {

Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

int major_version(const Compiler& compiler) {
  constexpr std::string_view kDefinition = "#define __GNUC__ ";
  const size_t at = compiler.macros.find(kDefinition);
  return at == std::string::npos ? 0 : std::atoi(&compiler.macros[at + kDefinition.size()]);
}

// GCC lists its macros in no fixed order.
std::string sorted_lines(const std::string& text) {
  const std::vector<std::string_view> lines = split_lines(text);
  return fmt::to_string(fmt::join(std::set<std::string_view>(lines.begin(), lines.end()), "\n"));
}

class Search {
 public:
  Search(const Target& target, const Environment& environment)
      : target_(target), toolchain_(target.toolchain), environment_(environment) {}

  Compiler compiler() {
    write_file(folder_.path() / "probe.cpp", "#include <string.h>\n");
    if (const std::string name = environment_.variable(toolchain_.variable); !name.empty())
      return named_compiler(name);

    std::optional<Compiler> found;
    Words installed;
    for (const std::string& name : toolchain_.gcc_names) {
      if (!found) found = newest_working({name});
    }
    if (!found) {
      for (const std::string& name : toolchain_.gcc_names) {
        for (const Path& copy : installed_copies(name, environment_))
          installed.push_back(copy.string());
      }
      found = newest_working(installed);
    }
    if (!found) {
      const Words& first =
          toolchain_.front_end.empty() ? toolchain_.gcc_names : toolchain_.front_end;
      lacks(first[0] + " with its C library", toolchain_.install);
      lacks_compiler_ = true;
    }
    // Where gcc only links, the probe has tried neither it nor the assembler.
    if (!toolchain_.assembler.empty()) {
      for (const std::string& name : {toolchain_.assembler[0], toolchain_.gcc_names[0]}) {
        if (!starts(name)) lacks(name, toolchain_.install);
      }
    }
    return found.value_or(Compiler());
  }

  Words emulator() {
    Words words = target_.board().emulator;
    if (words.empty() || starts(words[0])) return words;
    for (const Path& copy : installed_copies(words[0], environment_)) {
      // ESP-IDF's has the same name, and only Espressif's own boards.
      if (copy.string().find("esp_develop") != std::string::npos || !starts(copy.string()))
        continue;
      words[0] = copy.string();
      return words;
    }
    lacks(words[0], target_.board().install);
    return words;
  }

  void throw_if_any_is_missing() const {
    if (missing_.empty()) return;
    std::string message = fmt::format("building for {} needs {}. {}", target_.name,
                                      fmt::join(missing_, " and "), install_advice());
    if (lacks_compiler_ && !toolchain_.variable.empty()) {
      message += fmt::format("\nTo use a compiler that you have, set {} to its path.{}",
                             toolchain_.variable, fmt::join(complaints_, ""));
    }
    throw Error(message);
  }

 private:
  // The tools run in folders of their own, so a path must not be relative.
  Compiler named_compiler(const std::string& name) {
    const bool is_path = Path(name).has_parent_path();
    if (const auto found = newest_working({is_path ? from_any_folder(name).string() : name}))
      return *found;
    throw Error(fmt::format("{} names {}, which cannot build for {}. Set it to the path of {}.{}",
                            toolchain_.variable, name, target_.name, toolchain_.gcc_names[0],
                            fmt::join(complaints_, "")));
  }

  // A compiler works if it knows the target's flags and has a C library.
  std::optional<Compiler> newest_working(const Words& programs) {
    std::vector<Compiler> candidates;
    std::vector<Process> probes;
    for (const std::string& gcc : programs) {
      const std::string prefix = target_.is_host() ? "" : gcc.substr(0, gcc.rfind("gcc"));
      for (const Words& flags : toolchain_.flag_choices) {
        candidates.push_back({gcc, prefix, flags, ""});
        const Words start = candidates.back().compile_command(target_);
        probes.push_back(process_in(folder_.path(), {start, Words{"-E", "-dM", "probe.cpp"}}));
      }
    }
    const std::vector<ProcessResult> results = run_processes(probes);
    std::optional<Compiler> newest;
    for (size_t i = 0; i < results.size(); ++i) {
      if (results[i].succeeded()) {
        candidates[i].macros = sorted_lines(results[i].output);
        if (!newest || major_version(candidates[i]) > major_version(*newest))
          newest = candidates[i];
      } else if (results[i].end != ProcessResult::End::kNotStarted) {
        const std::string& errors = results[i].errors;
        complaints_.insert(fmt::format("\n{} was tried, and said: {}", probes[i].arguments[0],
                                       errors.substr(0, errors.find('\n'))));
      }
    }
    return newest;
  }

  bool starts(const std::string& program) const {
    return run_process(process_in(folder_.path(), {Words{program, "--version"}})).succeeded();
  }

  void lacks(const std::string& tool, const Install& install) {
    missing_.push_back(tool);
    const std::string& way = environment_.system == System::kWindows ? install.windows
                             : environment_.system == System::kMacos ? install.macos
                                                                     : install.debian;
    if (ways_.empty() || ways_.back() != way) ways_.push_back(way);
  }

  std::string install_advice() const {
    if (environment_.system == System::kLinux)
      return fmt::format("On Debian or Ubuntu:\n  sudo apt install {}", fmt::join(ways_, " "));
    if (std::count(ways_.begin(), ways_.end(), "") == 0)
      return fmt::format("Run this, and then open a new terminal:\n  {}", fmt::join(ways_, "\n  "));
    return fmt::format(
        "Those are packaged only for Linux, so use {}. Here, --target host gives the same results, "
        "'midge check' estimates the time, and 'midge compile' writes the source code.",
        environment_.system == System::kWindows ? "Debian under WSL (wsl --install Debian)"
                                                : "Debian in a virtual machine");
  }

  const Target& target_;
  const Toolchain& toolchain_;
  const Environment& environment_;
  TemporaryFolder folder_;
  Words missing_;
  Words ways_;  // To install those.
  bool lacks_compiler_ = false;
  std::set<std::string> complaints_;  // Of compilers that are there but do not work.
};

}  // namespace

Words Compiler::compile_command(const Target& target) const {
  const Words& front_end = target.toolchain.front_end;
  return front_end.empty() ? link_command(target) : joined(front_end, target.cpu_flags);
}

Words Compiler::link_command(const Target& target) const {
  const Words start = joined({gcc}, flags);
  return target.toolchain.front_end.empty() ? joined(start, target.cpu_flags) : start;
}

Compiler find_compiler(const Target& target, const Environment& environment) {
  Search search(target, environment);
  Compiler compiler = search.compiler();
  search.throw_if_any_is_missing();
  return compiler;
}

Tools find_tools(const Target& target, const Environment& environment) {
  Search search(target, environment);
  Tools tools = {search.compiler(), search.emulator()};
  search.throw_if_any_is_missing();
  return tools;
}

}  // namespace midge::host
