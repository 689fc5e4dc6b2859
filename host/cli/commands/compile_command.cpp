#include <fmt/ranges.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/code_report.h"
#include "cli/command.h"
#include "cli/flags/frontend_flags.h"
#include "cli/flags/job_flags.h"
#include "cli/flags/range_flag.h"
#include "cli/flags/state_flag.h"
#include "cli/json.h"
#include "cli/values.h"
#include "compiler/emit/arduino_library.h"
#include "compiler/emit/emit.h"
#include "formats/generated_file.h"
#include "midge/error.h"
#include "packages/zip.h"
#include "program/compiled_for.h"
#include "runner/archive.h"
#include "runner/outline.h"

namespace midge::host {
namespace {

// The other models that were compiled into the folder. They share its headers and its
// CMakeLists.txt.
std::set<std::string> other_libraries(const Path& folder, const std::string& name) {
  constexpr std::string_view kEnd = "_constants.c";
  std::set<std::string> others;
  if (!std::filesystem::is_directory(folder)) return others;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string file = entry.path().filename().string();
    if (!ends_with(file, kEnd)) continue;
    const std::string other = file.substr(0, file.size() - kEnd.size());
    const Path source = folder / (other + ".cpp");
    if (other == name || !is_made_by(Maker::kCompile, source)) continue;
    if (!is_current_source(read_file(source), other)) {
      throw Error(fmt::format(
          "{} was renamed or is from another version of midge, so it cannot share the folder's "
          "headers and CMakeLists.txt. Remove that model's files, or give -o a folder of its own.",
          source.string()));
    }
    if (upper_case(other) == upper_case(name)) {
      throw Error(fmt::format("{} has the same macros as {} would. Give another --name.",
                              source.string(), name));
    }
    if (other == name + "_self_test" || name == other + "_self_test") {
      throw Error(
          fmt::format("{} and {} would have a source file of the same name. Give another --name.",
                      other, name));
    }
    others.insert(other);
  }
  return others;
}

class CompileCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = job_flags_.options();
    options.insert(
        options.begin() + 2,
        {{"--name NAME", &name_, "The name of the files, and the start of each C name"},
         Option("-o,--output DIR", &folder_, "The folder to write, or a .zip of it").required()});
    options.push_back(Option("--format FORMAT", &format_,
                             "Plain source files, or an Arduino library with an example")
                          .one_of({"plain", "arduino"}));
    options.push_back(range_flag_.option());
    frontend_flags_.add_options_for_code(options);
    options.push_back(state_flag_.option());
    options.emplace_back("--archive", &with_archive_,
                         "Also build a static library, for C and C++11 projects");
    options.emplace_back("--json", &json_, "Print the report as JSON");
    return {
        "compile",
        "Generate a folder of source code that runs a model, with a C API",
        options,
        {"midge compile model.tflite --target cortex-m4 --name kws -o kws",
         "midge compile model.tflite --target generic --name kws -o kws --ram 48K",
         "midge compile model.tflite --target cortex-m4 --name kws -o kws --frontend micro_speech",
         "midge compile model.tflite --target cortex-m4 --name kws -o kws.zip --format arduino"}};
  }

  int run() override {
    check_c_name("--name", name_);
    Job job = job_flags_.job();
    if (range_flag_.is_given() && !job.compilation->pixels)
      throw UsageError("--range is for a camera's rows; add --stream-input and --pixels");
    range_flag_.apply_to(job);
    if (state_flag_.is_given() && !frontend_flags_.is_given())
      throw UsageError("--state is for the decisions that a front end starts; add --frontend");
    frontend_flags_.apply_to_code(job);
    state_flag_.apply_to(job);
    job.compilation->name = name_;
    job.compilation->with_self_test = true;
    if (with_archive_) check_archive_target(*job.target);
    if (is_arduino()) check_arduino_library();
    Outline outline = outline_of(job);
    auto& files = outline.generated;
    std::set<std::string> libraries = other_libraries(folder_, name_);
    libraries.insert(name_);
    files["CMakeLists.txt"] = emit_cmake_lists(libraries);
    if (with_archive_) files.merge(build_archives(*job.target, name_, files));
    if (is_arduino())
      files = as_arduino_library(files, outline.program, name_, job.target->name, with_archive_);
    if (is_zip()) {
      write_zip(files);
    } else {
      write_outputs(Maker::kCompile, folder_, files, {}, possible_archives());
    }
    json_ ? print_json(to_json(job, outline)) : fmt::print("{}", to_text(job, outline));
    return kExitSuccess;
  }

 private:
  bool is_arduino() const { return format_ == "arduino"; }
  bool is_zip() const { return ends_with(lower_case(folder_), ".zip"); }
  std::string source_prefix() const { return is_arduino() ? kArduinoSources : ""; }

  void check_archive_target(const Target& target) const {
    if (archive_paths(target, name_).empty()) {
      throw UsageError(fmt::format(
          "--archive is not for {}, whose own compiler has another calling convention than "
          "midge's. "
          "Build the source files, as ESP-IDF and Arduino's esp32 core do from version 3.0.",
          target.name));
    }
    if (is_arduino() && !is_cortex_m(target)) {
      throw UsageError(fmt::format(
          "an Arduino library can hold an archive only for a Cortex-M. Leave out --archive for {}.",
          target.name));
    }
  }

  void check_arduino_library() const {
    if (lower_case(name_) == "arduino") {
      throw UsageError(
          fmt::format("{}.h would hide the core's header. Give another --name.", name_));
    }
    const std::set<std::string> others = other_libraries(Path(folder_) / kArduinoSources, name_);
    if (others.empty()) return;
    throw Error(fmt::format("{} is the Arduino library of {}. Give -o a folder of its own.",
                            folder_, *others.begin()));
  }

  // The IDE installs a zip that has one folder, under that folder's name.
  void write_zip(const std::map<std::string, std::string>& files) const {
    std::map<std::string, std::string> nested;
    for (const auto& [path, bytes] : files) nested[name_ + "/" + path] = bytes;
    write_output(Maker::kCompile, folder_, zip_files(nested, mark_of(Maker::kCompile)));
  }

  // An archive that an earlier run left would still link, with the weights of that time.
  Words possible_archives() const {
    Words paths;
    for (const Target& target : all_targets()) {
      for (const std::string& path : archive_paths(target, name_)) {
        paths.push_back(source_prefix() + path);
      }
    }
    return paths;
  }

  std::string next_step(const Target& target) const {
    if (is_arduino()) {
      return fmt::format("{}, and open File > Examples > {} > SelfTest.\n",
                         is_zip() ? "Choose Sketch > Include Library > Add .ZIP Library"
                                  : "Put the folder in your sketchbook's libraries folder",
                         name_);
    }
    if (!with_archive_) {
      return fmt::format("Build its .c and .cpp files with -O2. {}.h has the API.\n", name_);
    }
    const Words paths = archive_paths(target, name_);
    return fmt::format("{}.h has the API. Link -lm and {}:\n  {}\n", name_,
                       paths.size() == 1 ? "this library" : "the library for your -mfloat-abi",
                       fmt::join(paths, "\n  "));
  }

  Json to_json(const Job& job, const Outline& outline) const {
    Json report = {{"target", job.target->name}, {"arena_bytes", outline.arena_bytes}};
    for (const auto& [name, text] : outline.generated) report["files"].push_back(name);
    add_ends(outline.program, report);
    add_regions(outline.program, report);
    report["text"] = to_text(job, outline);
    return report;
  }

  std::string to_text(const Job& job, const Outline& outline) const {
    const char* driver = compiled_for(job.model_bytes()) == &kEthosU
                             ? "Link Arm's Ethos-U core driver too, and call ethosu_init() first.\n"
                             : "";
    return fmt::format(
        "Wrote {} to {}, for {}, {}. The arena is {} bytes.\n{}{}{}{}",
        counted(outline.generated.size(), "file"), printable(folder_), job.target->name,
        describe_engine(job), grouped(outline.arena_bytes), next_step(*job.target), driver,
        describe_ends(outline.program, *job.compilation), describe_regions(outline.program));
  }

  JobFlags job_flags_{JobFlags::Compile::kAlways};
  RangeFlag range_flag_;
  FrontendFlags frontend_flags_;
  StateFlag state_flag_;
  std::string name_ = CompileOptions().name;
  std::string folder_;
  std::string format_ = "plain";
  bool with_archive_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> compile_command() { return std::make_unique<CompileCommand>(); }

}  // namespace midge::host
