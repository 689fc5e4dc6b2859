#include "runner/archive.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/file.h"
#include "base/text.h"
#include "formats/generated_file.h"
#include "midge/error.h"
#include "runner/emulator/executable.h"
#include "runner/tools/process.h"
#include "runner/tools/search.h"

namespace midge::host {
namespace {

// One way in which projects are built for a target.
struct Abi {
  std::string folder;
  Words flags;

  std::string archive(const std::string& name) const {
    return fmt::format("{}/lib{}.a", folder, name);
  }
};

// What follows `start` in the target's CPU flag that has it, if there is one.
std::string flag_value(const Target& target, std::string_view start) {
  for (const std::string& flag : target.cpu_flags) {
    if (starts_with(flag, start)) return flag.substr(start.size());
  }
  return "";
}

// A Cortex-M's folders are those in which Arduino looks: CPU/FPU-ABI, and then CPU.
std::vector<Abi> abis_of(const Target& target) {
  // That compiler stands in for the maker's, with another calling convention.
  if (!target.toolchain.front_end.empty()) return {};
  if (!target.is_microcontroller()) return {{target.name, {"-fPIC"}}};
  if (!is_cortex_m(target)) return {{target.name, target.cpu_flags}};

  const std::string cpu = flag_value(target, "-mcpu=");
  const std::string fpu = flag_value(target, "-mfpu=");
  std::vector<Abi> abis;
  // The soft ABI turns Helium off along with the FPU.
  if (!target.isas.has(Isa::kHelium)) {
    abis.push_back({cpu, {"-mcpu=" + cpu, "-mthumb", "-mfloat-abi=soft"}});
  }
  if (fpu.empty()) return abis;
  for (const std::string abi : {"softfp", "hard"}) {
    abis.push_back({fmt::format("{}/{}-{}", cpu, fpu, abi),
                    {"-mcpu=" + cpu, "-mthumb", "-mfpu=" + fpu, "-mfloat-abi=" + abi}});
  }
  return abis;
}

Process compilation(const Path& folder, const Compiler& compiler, const Target& target,
                    const Words& cpu_flags, const Unit& unit, const std::string& object) {
  return process_in(folder, {{compiler.gcc},
                             compiler.flags,
                             cpu_flags,
                             compile_flags(target.toolchain, unit),
                             Words{"-o", object}});
}

Process packing(const Path& folder, const Compiler& compiler, const Words& objects,
                const std::string& archive) {
  return process_in(folder, {{compiler.prefix + "ar", "rcs", archive}, objects});
}

void run_tools(const Target& target, const std::vector<Process>& jobs) {
  const std::vector<ProcessResult> results = run_processes(jobs);
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (results[i].succeeded()) continue;
    throw Error(fmt::format("building the archive for {} failed:\n{}\n{}", target.name,
                            fmt::join(jobs[i].arguments, " "), results[i].errors));
  }
}

// An archive ends with the bytes of its last object, if they need no padding, and a linker ignores
// what follows an object's sections.
void append_mark(const Path& object) {
  constexpr size_t kMemberAlignment = 8;  // Apple's ar pads to 8 bytes, and GNU's to 2.
  const std::string mark = mark_of(Maker::kCompile);
  std::string bytes = read_file(object);
  while ((bytes.size() + mark.size()) % kMemberAlignment != 0) bytes += '\0';
  write_file(object, bytes + mark);
}

}  // namespace

bool is_cortex_m(const Target& target) {
  return starts_with(flag_value(target, "-mcpu="), "cortex-m");
}

Words archive_paths(const Target& target, const std::string& name) {
  Words paths;
  for (const Abi& abi : abis_of(target)) paths.push_back(abi.archive(name));
  return paths;
}

std::map<std::string, std::string> build_archives(const Target& target, const std::string& name,
                                                  const std::map<std::string, std::string>& files) {
  const Compiler compiler = find_compiler(target);
  const TemporaryFolder scratch;
  write_files(scratch.path(), files);

  const std::vector<Abi> abis = abis_of(target);
  std::vector<Process> compilations;
  std::vector<Process> packings;
  Words last_objects;
  for (const Abi& abi : abis) {
    std::filesystem::create_directories(scratch.path() / abi.folder);
    Words objects;
    for (const char* ending : {".cpp", "_self_test.cpp", "_constants.c"}) {
      const Unit unit = {name + ending, {"-O2"}};
      objects.push_back(fmt::format("{}/{}.o", abi.folder, unit.path));
      compilations.push_back(
          compilation(scratch.path(), compiler, target, abi.flags, unit, objects.back()));
    }
    last_objects.push_back(objects.back());
    packings.push_back(packing(scratch.path(), compiler, objects, abi.archive(name)));
  }
  run_tools(target, compilations);
  for (const std::string& object : last_objects) append_mark(scratch.path() / object);
  run_tools(target, packings);

  std::map<std::string, std::string> archives;
  for (const Abi& abi : abis) {
    archives[abi.archive(name)] = read_file(scratch.path() / abi.archive(name));
  }
  return archives;
}

std::string build_archive(const Target& target, const std::map<std::string, std::string>& files,
                          const std::vector<Unit>& units) {
  const Compiler compiler = find_compiler(target);
  const TemporaryFolder scratch;
  write_files(scratch.path(), files);
  Words objects;
  std::vector<Process> compilations;
  for (const Unit& unit : units) {
    // An archive keeps no folders, so each object's name is its source's whole path.
    std::string object = unit.path + ".o";
    std::replace(object.begin(), object.end(), '/', '-');
    compilations.push_back(
        compilation(scratch.path(), compiler, target, target.cpu_flags, unit, object));
    objects.push_back(object);
  }
  run_tools(target, compilations);
  run_tools(target, {packing(scratch.path(), compiler, objects, "all.a")});
  return read_file(scratch.path() / "all.a");
}

}  // namespace midge::host
