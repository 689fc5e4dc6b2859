#include <fmt/core.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/flags/job_flags.h"
#include "cli/flags/signature_choice.h"
#include "cli/json.h"
#include "cli/values.h"
#include "formats/generated_file.h"
#include "formats/model_file.h"
#include "reports/embed.h"

namespace midge::host {
namespace {

class EmbedCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = {
        model_option(&model_),
        {"-o,--output FILE", &file_, "The header to write, in place of standard output"}};
    target_flags_.add_options(options, "Size the arena for one chip, not for all");
    options.insert(
        options.end(),
        {Option("--api API", &api_, "The API that the firmware uses").one_of({"native", "tflm"}),
         shape_flag_.option(),
         {"--name NAME", &name_, "The start of each C++ name"},
         {"--json", &json_, "Print the report as JSON"}});
    return {"embed",
            "Write a header with a model's bytes, its operator list and its arena size",
            options,
            {"midge embed model.tflite -o model.h",
             "midge embed model.tflite --api tflm --target cortex-m4 --name kws -o kws.h"}};
  }

  int run() override {
    check_c_name("--name", name_);
    const Target* target = target_flags_.is_given() ? &target_flags_.target() : nullptr;
    const std::vector<uint8_t> model =
        shape_flag_.applied_to(without_refused_signatures(read_model(model_)));
    const EmbeddedModel embedded = embed_model({model.data(), model.size()}, name_,
                                               api_ == "tflm" ? Api::kTflm : Api::kNative, target);
    if (!file_.empty()) write_output(Maker::kEmbed, file_, embedded.header);

    if (json_) {
      Json report = {{"model_bytes", model.size()},
                     {"arena_bytes", embedded.arena_bytes},
                     {"operators", embedded.operators}};
      if (file_.empty()) report["header"] = embedded.header;
      print_json(report);
    } else if (file_.empty()) {
      fmt::print("{}", embedded.header);
    } else {
      fmt::print("Wrote {}: a model of {} bytes, {}, and an arena of {} bytes for {}.\n",
                 printable(file_), grouped(model.size()),
                 counted(embedded.operators.size(), "operator"), grouped(embedded.arena_bytes),
                 target != nullptr ? target->name : "any target");
    }
    return kExitSuccess;
  }

 private:
  std::string model_;
  std::string file_;
  TargetFlags target_flags_;
  std::string api_ = "native";
  std::string name_ = "model";
  ShapeFlag shape_flag_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> embed_command() { return std::make_unique<EmbedCommand>(); }

}  // namespace midge::host
