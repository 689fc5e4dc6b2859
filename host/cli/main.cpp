// Parses the command line, runs the subcommand, and turns its failures into messages.
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <new>

#include "base/interruption.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"

namespace midge::host {
namespace {

std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
#define MIDGE_COMMAND(name) commands.push_back(name##_command());
#include "cli/commands.def"
#undef MIDGE_COMMAND
  return commands;
}

// CLI11 indents each line of an option's help, but does not break it into lines.
std::string wrap(std::string help) {
  constexpr size_t kWidth = 70;
  for (size_t start = 0; help.size() - start > kWidth;) {
    const size_t space = help.rfind(' ', start + kWidth);
    if (space == std::string::npos || space < start) break;
    help[space] = '\n';
    start = space + 1;
  }
  return help;
}

void add_option(CLI::App& parser, const Option& option) {
  const size_t space = option.usage.find(' ');
  const std::string names = option.usage.substr(0, space);
  std::string help = option.help;
  if (!option.choices.empty()) help += fmt::format(": {}", fmt::join(option.choices, ", "));
  if (option.is_required && starts_with(names, "-")) help += " (required)";

  CLI::Option* added = nullptr;
  if (const auto* flag = std::get_if<bool*>(&option.destination)) {
    added = parser.add_flag(names, **flag, wrap(help));
  } else if (const auto* text = std::get_if<std::string*>(&option.destination)) {
    if (!(*text)->empty()) help += fmt::format(" (default: {})", **text);
    added = parser.add_option(names, **text, wrap(help));
  } else {
    added = parser.add_option(names, *std::get<std::vector<std::string>*>(option.destination),
                              wrap(help));
    if (option.takes_one_value) added->allow_extra_args(false);
  }
  added->type_name(space == std::string::npos ? "" : option.usage.substr(space + 1));
  added->required(option.is_required);
  if (option.choices.empty()) return;
  added->check([choices = option.choices](const std::string& value) {
    const bool valid = std::find(choices.begin(), choices.end(), value) != choices.end();
    return valid ? "" : fmt::format("'{}' is not one of {}", value, fmt::join(choices, ", "));
  });
}

CLI::App* add_command(CLI::App& app, const Usage& usage) {
  CLI::App* parser = app.add_subcommand(usage.name, usage.summary)->group("Commands");
  for (const Option& option : usage.options) add_option(*parser, option);
  parser->footer(fmt::format("Examples:\n  {}", fmt::join(usage.examples, "\n  ")));
  return parser;
}

// A word that was not understood is the likely cause of any other complaint, so it comes first.
std::string explain(const CLI::App& parser, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = parser.remaining();
  std::vector<std::string> valid;
  if (parser.get_parent() == nullptr) {
    for (const CLI::App* command : parser.get_subcommands({})) valid.push_back(command->get_name());
    return fmt::format(
        "{}; the commands are {}",
        unknown.empty() ? "a command is needed" : "'" + unknown[0] + "' is no command",
        fmt::join(valid, ", "));
  }
  if (unknown.empty()) return error.what();
  for (const CLI::Option* option : parser.get_options()) {
    if (option->nonpositional()) valid.push_back(option->get_name());
  }
  return fmt::format("'{}' was not expected; the options are {}", unknown[0],
                     fmt::join(valid, ", "));
}

// Messages quote names from models and files, which may hold anything.
void complain(std::string_view message) {
  std::string text = "midge: ";
  for (const std::string_view line : split_lines(message)) text += printable(line) + '\n';
  fmt::print(stderr, "{}", text);
}

int refuse(const CLI::App& parser, const std::string& problem) {
  const std::string command =
      parser.get_parent() != nullptr ? "midge " + parser.get_name() : "midge";
  complain(fmt::format("{}\nSee '{} --help'.", problem, command));
  return kExitUsage;
}

int dispatch(int argc, char** argv) {
  CLI::App app("Runs, measures and compiles .tflite models for microcontrollers.", "midge");
  app.set_version_flag("--version", "midge " MIDGE_VERSION);
  app.require_subcommand(1);
  app.allow_windows_style_options(false);  // Or a path that starts with a slash would be one.
  app.footer(
      "Example:\n  midge run model.tflite -i picture.png\n\n'midge COMMAND --help' has more.");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("REQUIRED", "");

  const std::vector<std::unique_ptr<Command>> commands = all_commands();
  std::map<const CLI::App*, Command*> command_of;
  for (const auto& command : commands)
    command_of[add_command(app, command->usage())] = command.get();
  const auto chosen = [&] {
    return app.get_subcommands().empty() ? &app : app.get_subcommands()[0];
  };

  try {
    app.parse(argc, argv);
    return command_of.at(chosen())->run();
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return refuse(*chosen(), explain(*chosen(), error));
  } catch (const UsageError& error) {
    return refuse(*chosen(), error.what());
  }
}

}  // namespace
}  // namespace midge::host

int main(int argc, char** argv) {
  midge::host::handle_interruptions();
  midge::host::use_binary_streams();
  try {
    const int status = midge::host::dispatch(argc, argv);
    if (std::fflush(stdout) == 0) return status;
    std::perror("midge: cannot write the report");
  } catch (const midge::host::Interrupted&) {
    return midge::host::kExitInterrupted;
  } catch (const std::bad_alloc&) {
    std::fputs("midge: out of memory; use a smaller model or fewer inputs at once\n", stderr);
  } catch (const std::exception& error) {
    midge::host::complain(error.what());
  }
  return midge::host::kExitFailure;
}
