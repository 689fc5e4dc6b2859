#include "compiler/emit/params.h"

#include <fmt/ranges.h>

#include <sstream>

#include "compiler/emit/c_text.h"
#include "program/kernel_name.h"

namespace midge::host {
namespace {

// A struct shorter than this stays on one line.
constexpr size_t kLongestInline = 76;

class ParamsPrinter final : public FieldSink {
 public:
  void open(const char* names) override {
    Level level;
    level.path = levels_.empty() ? "" : next_path();
    level.is_array = names == nullptr;
    std::istringstream list(level.is_array ? "" : names);
    for (std::string name; std::getline(list >> std::ws, name, ',');) level.names.push_back(name);
    levels_.push_back(std::move(level));
  }

  void close() override {
    const Level level = std::move(levels_.back());
    levels_.pop_back();
    std::string text = fmt::format("{{{}}}", fmt::join(level.items, ", "));
    if (text.size() > kLongestInline) {
      const std::string indent(4 * levels_.size(), ' ');
      text = "{\n" + wrap_list(level.items, indent + "    ") + "\n" + indent + "}";
    }
    if (levels_.empty()) {
      printed_.initializer = text;
    } else {
      add_item(text);
    }
  }

  void boolean(bool value) override { add_value(value ? "true" : "false"); }
  void signed_integer(int64_t value) override { add_value(integer_literal(value)); }
  void unsigned_integer(uint64_t value) override {
    add_value(std::to_string(value) + (value > INT64_MAX ? "U" : ""));
  }
  void real(double value, bool is_float) override { add_value(float_literal(value, is_float)); }
  void enumerator(const char* type_signature, int64_t value) override {
    add_value(fmt::format("{}({})", type_from_signature(type_signature), value));
  }

  PrintedParams take() { return std::move(printed_); }

 private:
  struct Level {
    std::string path;
    bool is_array = false;
    std::vector<std::string> names;
    std::vector<std::string> items;
  };

  std::string next_path() const {
    const Level& level = levels_.back();
    if (level.is_array) return fmt::format("{}[{}]", level.path, level.items.size());
    return level.path + (level.path.empty() ? "" : ".") + level.names.at(level.items.size());
  }

  void add_value(const std::string& literal) {
    printed_.fields.push_back({next_path(), literal});
    add_item(literal);
  }

  void add_item(const std::string& text) {
    Level& level = levels_.back();
    level.items.push_back(
        level.is_array ? text : fmt::format("/*{}=*/{}", level.names.at(level.items.size()), text));
  }

  std::vector<Level> levels_;
  PrintedParams printed_;
};

}  // namespace

PrintedParams print_params(const ProgramStep& step) {
  ParamsPrinter printer;
  step.kernel->reflection->describe(step.raw_params(), printer);
  return printer.take();
}

}  // namespace midge::host
