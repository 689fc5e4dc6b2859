#include "runner/emulator/executable.h"

#include <fmt/ranges.h>

#include <set>
#include <sstream>
#include <utility>

#include "midge/error.h"
#include "runner/emulator/cycle_model.h"
#include "runner/emulator/object_cache.h"

namespace midge::host {
namespace {

constexpr const char* kProgramName = "firmware.elf";
constexpr const char* kLinkerScript = "firmware/bare_metal.ld";
constexpr const char* kFaultFile = "fault.txt";  // Written by board::fault().

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

bool is_linker_script(const std::string& path) { return Path(path).extension() == ".ld"; }

std::string memory_command(const MemoryMap& memory) {
  const auto line = [](const char* name, const AddressRange& region) {
    return fmt::format("  {} : ORIGIN = {:#x}, LENGTH = {:#x}\n", name, region.origin,
                       region.bytes);
  };
  return "MEMORY {\n" + line("CODE", memory.code) + line("STACK", memory.stack) +
         line("DATA", memory.data) + "}\n";
}

}  // namespace

Words compile_flags(const Toolchain& toolchain, const Unit& unit) {
  // -ffp-contract: a fused multiply-add would make float results differ by chip.
  Words flags = {toolchain.assembler.empty() ? "-c" : "-S",
                 "-I.",
                 "-Wall",
                 "-Wextra",
                 "-ffp-contract=off",
                 "-ffunction-sections",
                 "-fdata-sections"};
  if (Path(unit.path).extension() == ".cpp") {
    append(flags, {"-std=c++17", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"});
  }
  if (!toolchain.preamble.empty()) append(flags, {"-include", toolchain.preamble});
  append(flags, unit.flags);
  flags.push_back(unit.path);
  return flags;
}

Executable::Executable(const Target& target, const SourceTree& sources, std::vector<Unit> units)
    : target_(target), tools_(find_tools(target)) {
  for (const std::string& path : target.board().sources) {
    if (is_linker_script(path)) continue;
    units.push_back({path, target.board().defines});
    units.back().flags.emplace_back("-Os");
  }
  link(sources, compile(sources, units));
}

Path Executable::path() const { return folder() / kProgramName; }

Process Executable::command(Words start, const Words& arguments) const {
  return process_in(folder(), {std::move(start), arguments});
}

Process Executable::binary_tool(const std::string& name, const Words& arguments) const {
  return command({tools_.compiler.prefix + name}, arguments);
}

// Returns the names of the object files.
Words Executable::compile(const SourceTree& sources, const std::vector<Unit>& units) {
  const Toolchain& toolchain = target_.toolchain;
  const Compiler& compiler = tools_.compiler;
  const ObjectCache cache;
  Words objects;
  Words missing_keys;
  std::vector<Process> compilations;
  std::vector<Process> assemblies;
  std::set<std::string> needed;
  for (const Unit& unit : units) {
    Process job = command(compiler.compile_command(target_), compile_flags(toolchain, unit));
    Words roots = {unit.path};
    if (!toolchain.preamble.empty()) roots.push_back(toolchain.preamble);
    const std::set<std::string> files = sources.closure(roots);
    std::string ingredients =
        fmt::format("{}\n{}\n", compiler.macros, fmt::join(job.arguments, "\n"));
    for (const std::string& file : files) {
      const std::string& text = sources.text(file);
      ingredients += fmt::format("{} {}\n{}", file, text.size(), text);
    }
    const std::string key = ObjectCache::key(ingredients);
    objects.push_back(key + ".o");
    if (cache.fetch(key, folder() / objects.back())) continue;
    if (toolchain.assembler.empty()) {
      append(job.arguments, {"-o", objects.back()});
    } else {
      append(job.arguments, {"-o", key + ".s"});
      assemblies.push_back(command(toolchain.assembler, {key + ".s", "-o", objects.back()}));
    }
    compilations.push_back(std::move(job));
    missing_keys.push_back(key);
    needed.insert(files.begin(), files.end());
  }
  if (compilations.empty()) return objects;

  for (const std::string& file : needed) write_file(folder() / file, sources.text(file));
  run_jobs(compilations);
  if (!assemblies.empty()) run_jobs(assemblies);
  for (const std::string& key : missing_keys) cache.store(key, folder() / (key + ".o"));
  cache.trim();
  return objects;
}

// Keeps their warnings, and throws Error with all of their failures.
void Executable::run_jobs(const std::vector<Process>& jobs) {
  const std::vector<ProcessResult> results = run_processes(jobs);
  std::string failures;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (results[i].succeeded()) {
      warnings_ += results[i].errors;
    } else {
      failures += fmt::format("\n{}\n{}", fmt::join(jobs[i].arguments, " "), results[i].errors);
    }
  }
  if (!failures.empty()) throw Error("compiling for " + target_.name + " failed:" + failures);
}

void Executable::link(const SourceTree& sources, Words arguments) const {
  const EmulatedBoard& board = target_.board();
  append(arguments, {"-lm", "-o", kProgramName});
  if (!target_.is_host()) arguments.emplace_back("-Wl,--gc-sections");
  if (board.bare_metal()) {
    std::string script = memory_command(board.memory);
    for (const std::string& path : board.sources) {
      if (is_linker_script(path)) script += sources.text(path);
    }
    write_file(folder() / "board.ld", script + sources.text(kLinkerScript));
    // The C library's debug records for discarded code point at address 0, where ours starts.
    append(arguments, {"-nostartfiles", "-T", "board.ld", "-Wl,--strip-debug"});
  }
  const ProcessResult result =
      run_process(command(tools_.compiler.link_command(target_), arguments));
  if (result.succeeded()) return;
  if (result.errors.find("will not fit in region") != std::string::npos) {
    throw Error(fmt::format(
        "the model is too big for the emulated {} board, which has {} KiB for code and {} MiB for "
        "the weights and the arena together. It can still run with --target host.",
        target_.name, board.memory.code.bytes >> 10, board.memory.data.bytes >> 20));
  }
  throw Error(fmt::format("linking for {} failed:\n{}", target_.name, result.errors));
}

SectionSizes Executable::sizes() const {
  const Process size = binary_tool("size", {kProgramName});
  const ProcessResult result = run_process(size);
  std::istringstream table(result.output);
  std::string heading;
  SectionSizes sizes;
  if (!(std::getline(table, heading) >> sizes.text >> sizes.data >> sizes.bss)) {
    throw Error(fmt::format("{} failed: {}", size.arguments[0], result.errors));
  }
  return sizes;
}

std::optional<uint64_t> Executable::modelled_cycles(std::chrono::seconds time_limit) const {
  CycleModel model(run_process(binary_tool("objdump", {"-d", kProgramName})).output);
  // Counting instructions makes QEMU start some blocks twice.
  Words words = tools_.emulator;
  const auto counting = std::find(words.begin(), words.end(), "-icount");
  words.insert(words.erase(counting, counting + 2), std::begin(CycleModel::kEmulatorOptions),
               std::end(CycleModel::kEmulatorOptions));
  Process emulator = command(words, {kProgramName});
  emulator.time_limit = time_limit;
  emulator.on_errors = [&](std::string_view piece) { model.read(piece); };
  run_process(emulator);
  return model.cycles();
}

std::string Executable::describe_fault() const {
  std::istringstream report(read_file(folder() / kFaultFile));
  std::string cause;
  std::string pc;
  std::getline(std::getline(report, cause), pc);
  const ProcessResult lookup =
      run_process(binary_tool("addr2line", {"-fC", "-e", kProgramName, pc}));
  return fmt::format("{} at {} in {}", cause, pc,
                     lookup.output.substr(0, lookup.output.find('\n')));
}

ProcessResult Executable::run(Process how) const {
  if (target_.is_host()) {
    how.arguments = {path().string()};
  } else {
    // The name alone, since an emulator for Windows may not take every letter of the folder's.
    how.arguments.insert(how.arguments.begin(), tools_.emulator[0]);
    append(how.arguments, {tools_.emulator.begin() + 1, tools_.emulator.end()});
    how.arguments.emplace_back(kProgramName);
  }
  how.folder = folder();
  ProcessResult result = run_process(how);

  std::string problem;
  if (std::filesystem::exists(folder() / kFaultFile)) {
    problem = "faulted: " + describe_fault();
  } else if (result.end == ProcessResult::End::kTimedOut) {
    problem = fmt::format("had not finished after {} s, and was stopped", how.time_limit.count());
  } else if (result.end == ProcessResult::End::kSignalled) {
    problem = fmt::format("was ended by signal {}\n{}", result.status, result.errors);
  } else if (result.end == ProcessResult::End::kNotStarted) {
    problem = "could not be started: " + result.errors;
  } else {
    return result;
  }
  throw Error(fmt::format("the program for {} {}", target_.name, problem));
}

}  // namespace midge::host
