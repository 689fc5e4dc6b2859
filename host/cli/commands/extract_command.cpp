#include <fmt/core.h>

#include <cstdio>

#include "base/text.h"
#include "cli/command.h"
#include "cli/flags/input_flags.h"
#include "cli/flags/shape_flag.h"
#include "cli/flags/signature_choice.h"
#include "cli/json.h"
#include "extract/caller.h"
#include "extract/headers.h"
#include "formats/generated_file.h"
#include "formats/model_file.h"
#include "midge/error.h"

namespace midge::host {
namespace {

using Files = std::map<std::string, std::string>;

std::string list_problems(const Network& network) {
  std::string text;
  for (const std::string& problem : network.problems) text += "  " + printable(problem) + "\n";
  return text;
}

class ExtractCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = {
        {"MODEL", &model_, "A .tflite file, or the C source that holds one"},
        {"--name,--model-name NAME", &name_,
         "The start of each array's name. By default the name of the model's file"},
        {"-o,--output DIR", &folder_, "The folder to write. By default TestCases/TestData/NAME"},
        {"--layer-outputs", &layer_outputs_, "Also write each layer's expected output"},
        {"--prefix-macros", &prefix_macros_,
         "Start each macro with NAME, so that the headers of two models can be used together"},
        {"--skip-unsupported", &skip_unsupported_,
         "Warn of layers that cannot be extracted, and write the headers of the rest"}};
    options.push_back(shape_flag_.option());
    input_flags_.add_options(options);
    options.insert(options.end(), {{"--tflite-model FILE", &tflite_model_,
                                    "MODEL, as model_extractor.py takes it"},
                                   {"--schema-file FILE", &schema_file_,
                                    "Not needed: accepted for model_extractor.py's sake"},
                                   {"--json", &json_, "Print the report as JSON"}});
    return {"extract",
            "Write each layer as C headers for CMSIS-NN, and a C file that calls it",
            options,
            {"midge extract model.tflite --name kws -o kws",
             "midge extract model.tflite -i yes.npy --layer-outputs"}};
  }

  int run() override {
    if (model_.empty() == tflite_model_.empty()) {
      throw UsageError("give one model, either as MODEL or with --tflite-model");
    }
    const std::string& model = model_.empty() ? tflite_model_ : model_;
    const Network network = read_network(model);
    if (!network.problems.empty() && !skip_unsupported_) {
      throw Error(fmt::format(
          "Nothing was written, since these cannot be extracted:\n{}"
          "Convert the model to int8 or 16x8 throughout, inputs and outputs included, and without "
          "these layers. Or add --skip-unsupported to write the rest. 'midge compile' needs "
          "neither.",
          list_problems(network)));
    }

    const Names names(name_.empty() ? Path(model).stem().string() : name_, prefix_macros_);
    Files files = data_headers(network, names, layer_outputs_);
    if (network.problems.empty()) files.merge(caller_files(network, names));
    const Path folder =
        folder_.empty() ? Path("TestCases") / "TestData" / names.model() : Path(folder_);
    write_outputs(Maker::kExtract, folder, files);
    report(network, names, folder, files);
    return kExitSuccess;
  }

 private:
  Network read_network(const std::string& model) const {
    Job job;
    job.model = without_refused_signatures(read_model(model));
    shape_flag_.apply_to(job, !input_flags_.empty());
    std::vector<Array> inputs;
    if (!input_flags_.empty()) {
      Feed feed = input_flags_.feed(job);
      if (feed.batch.requests.size() != 1) {
        throw Error(fmt::format("The input holds {}, and the headers hold one. Give -i just one.",
                                counted(feed.batch.requests.size(), "invocation")));
      }
      for (const std::string& note : feed.notes) {
        if (!json_) fmt::print("{}\n", printable(note));
      }
      inputs = std::move(feed.batch.inputs);
    }
    return extract_network(job.model_bytes(), LoadOptions(job).get(), inputs);
  }

  void report(const Network& network, const Names& names, const Path& folder,
              const Files& files) const {
    if (!network.problems.empty()) {
      fmt::print(stderr,
                 "midge: These were left out, so no C file was written. The reference output is "
                 "still the whole model's.\n{}",
                 list_problems(network));
    }
    if (json_) {
      Json json = {
          {"name", names.model()}, {"folder", folder.string()}, {"skipped", network.problems}};
      for (const auto& [name, text] : files) json["files"].push_back(name);
      return print_json(json);
    }
    fmt::print("Wrote {} to {}, for {}. test_data.h includes all the data.\n",
               counted(files.size(), "file"), printable(folder.string()),
               counted(network.layers.size(), "layer"));
    if (network.problems.empty()) {
      fmt::print("Build {0}_cmsis_nn.c with CMSIS-NN. {0}_cmsis_nn.h has its API.\n",
                 names.model());
    }
  }

  std::string model_;
  std::string tflite_model_;
  std::string schema_file_;
  std::string name_;
  std::string folder_;
  ShapeFlag shape_flag_;
  InputFlags input_flags_;
  bool layer_outputs_ = false;
  bool prefix_macros_ = false;
  bool skip_unsupported_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> extract_command() { return std::make_unique<ExtractCommand>(); }

}  // namespace midge::host
