// Builds a test program for a target, runs it on the target's board, and passes on its output and
// its exit status.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "midge/error.h"
#include "runner/emulator/executable.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsage =
    "usage: board_runner TARGET [-I DIR]... [--elf FILE] [--seconds LIMIT] [--clang PROGRAM]\n"
    "                    [FLAG]... FILE...\n"
    "   or: board_runner --list, for one emulated target of each set of kernels\n"
    "Each FILE lies under a DIR. A FLAG, such as -DNAME or -Os, goes to the compiler.\n"
    "With --clang, that compiles for a Cortex-M target, and GCC only links.\n"
    "The program can use printf(), malloc() and \"firmware/board.h\".";

struct Request {
  std::string target;
  std::vector<Path> folders;
  std::vector<Path> files;
  Words flags = {"-O2"};
  Path elf;
  std::string clang;
  std::chrono::seconds time_limit{600};
};

Request parse(const Words& words) {
  Request request;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const auto value = [&] { return ++i < words.size() ? words[i] : throw Error(kUsage); };
    if (i == 0) {
      request.target = word;
    } else if (word.rfind("-I", 0) == 0) {
      request.folders.push_back(fs::canonical(word == "-I" ? value() : word.substr(2)));
    } else if (word == "--elf") {
      request.elf = value();
    } else if (word == "--clang") {
      request.clang = value();
    } else if (word == "--seconds") {
      request.time_limit = std::chrono::seconds(std::stoi(value()));
    } else if (word.rfind('-', 0) == 0) {
      request.flags.push_back(word);
    } else {
      request.files.push_back(fs::canonical(word));
    }
  }
  if (request.files.empty()) throw Error(kUsage);
  return request;
}

void add_folder(SourceTree& sources, const Path& folder) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const Path extension = entry.path().extension();
    for (const char* known : {".h", ".c", ".cpp", ".S", ".def", ".inc"}) {
      if (extension != known) continue;
      sources.add(entry.path().lexically_relative(folder).generic_string(),
                  read_file(entry.path()));
    }
  }
}

std::string path_in_tree(const Path& file, const std::vector<Path>& folders) {
  for (const Path& folder : folders) {
    const Path relative = file.lexically_relative(folder);
    if (*relative.begin() != "..") return relative.generic_string();
  }
  throw Error(fmt::format("{} is under none of the -I folders", file.string()));
}

int list_targets() {
  std::vector<IsaSet> listed;
  for (const Target& target : all_targets()) {
    if (target.is_host() || !target.emulated_board) continue;
    if (std::find(listed.begin(), listed.end(), target.isas) != listed.end()) continue;
    listed.push_back(target.isas);
    fmt::print("{}\n", target.name);
  }
  return 0;
}

Target compiled_by(const std::string& clang, Target target) {
  target.toolchain.flag_choices = {target.cpu_flags};
  target.toolchain.front_end = {clang, "--target=arm-none-eabi", "-fshort-enums", "-isystem",
                                "/usr/lib/arm-none-eabi/include"};
  // That is what Clang does anyway, and it has no name for it.
  Words& flags = target.cpu_flags;
  flags.erase(std::remove(flags.begin(), flags.end(), "-mfpu=auto"), flags.end());
  return target;
}

int run(const Request& request) {
  Target target = find_target(request.target);
  if (!request.clang.empty()) target = compiled_by(request.clang, target);
  SourceTree sources;
  // As for a compiler, the first folder that has a file wins.
  for (auto folder = request.folders.rbegin(); folder != request.folders.rend(); ++folder) {
    add_folder(sources, *folder);
  }
  std::vector<Unit> units;
  units.reserve(request.files.size() + 1);
  for (const Path& file : request.files) {
    units.push_back({path_in_tree(file, request.folders), request.flags});
  }
  if (target.is_microcontroller()) {
    units.push_back({"firmware/c_library.cpp", request.flags});
    units.back().flags.insert(units.back().flags.end(), {"-Os", "-fno-builtin"});
    sources.add(units.back().path, read_file(C_LIBRARY_SUPPORT));
  }

  const Executable program(target, sources, units);
  fmt::print(stderr, "{}", program.warnings());
  if (!request.elf.empty()) write_file(request.elf, read_file(program.path()));
  Process how;
  how.time_limit = request.time_limit;
  how.on_output = how.on_errors = [](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  };
  return program.run(how).status;
}

}  // namespace
}  // namespace midge::host

int main(int argc, char** argv) {
  midge::host::handle_interruptions();
  try {
    if (argc == 2 && std::string(argv[1]) == "--list") return midge::host::list_targets();
    return midge::host::run(midge::host::parse({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "board_runner: %s\n", error.what());
    return 1;
  }
}
