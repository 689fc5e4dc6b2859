#include "program/kernel_name.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/text.h"
#include "midge/kernels/conv/conv_contract.h"

namespace midge::host {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// GCC and Clang end with "T = ...]", and MSVC with "type_signature<...>(void)".
std::string template_argument(const std::string& signature) {
  const size_t equals = signature.find("T = ");
  const size_t begin = equals != std::string::npos ? equals + 4 : signature.find('<') + 1;
  const size_t end = signature.rfind(equals != std::string::npos ? ']' : '>');
  return signature.substr(begin, end - begin);
}

// The fixed-width name of the integer type that these keywords mean on this machine.
std::string fixed_width_name(const std::multiset<std::string>& words) {
  size_t bytes = sizeof(int);
  if (words.count("char") != 0) bytes = 1;
  if (words.count("short") != 0) bytes = sizeof(short);
  if (words.count("long") == 1) bytes = sizeof(long);
  if (words.count("long") == 2 || words.count("__int64") != 0) bytes = 8;
  return (words.count("unsigned") != 0 ? "uint" : "int") + std::to_string(8 * bytes) + "_t";
}

void replace_all(std::string& text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
}

// Clang leaves out a template's default arguments, and GCC does so only in some files. The name
// goes into generated code and is the key to a kernel's costs, so it must not depend on that.
std::string without_default_arguments(std::string name) {
  constexpr std::pair<std::string_view, std::string_view> kDefaults[] = {
      {"Add<", ", 1"},
      {"DequantizeChannels<", ", 0"},
      {"drivers::MaxPool<", ", int8_t"},
      {"scalar::LineAdder<", ", 4"}};
  for (const auto& [opening, last] : kDefaults) {
    for (size_t at = 0; (at = name.find(opening, at)) != std::string::npos; at += opening.size()) {
      const size_t close = name.find('>', at);
      if (ends_with(std::string_view{name}.substr(0, close), last))
        name.erase(close - last.size(), last.size());
    }
  }
  return name;
}

}  // namespace

std::string type_from_signature(const std::string& signature) {
  static const std::set<std::string> kIntegerWords = {"signed", "unsigned", "char",   "short",
                                                      "int",    "long",     "__int64"};
  static const std::set<std::string> kDroppedWords = {"struct", "class", "enum"};
  std::string text = template_argument(signature) + ";";
  replace_all(text, "midge::", "");

  std::string result;
  std::multiset<std::string> integer;
  for (size_t at = 0; at < text.size();) {
    size_t end = at + 1;
    while (is_word_letter(text[at]) && is_word_letter(text[end])) ++end;
    const std::string token = text.substr(at, end - at);
    at = end;
    if (token == " " || kDroppedWords.count(token) != 0) continue;
    if (kIntegerWords.count(token) != 0) {
      integer.insert(token);
      continue;
    }
    if (!integer.empty()) result += fixed_width_name(integer);
    integer.clear();
    if (token != ";") result += token == "," ? ", " : token;
  }
  return result;
}

// A type as it is spelled out, and its shorter name.
#define MIDGE_ALIAS(Name) \
  { type_from_signature(type_signature<Name>()), #Name }

std::string kernel_name(const KernelInfo& kernel) {
  static const std::map<std::string, std::string> kAliases = {
      MIDGE_ALIAS(ConvFloat32), MIDGE_ALIAS(ConvInt8), MIDGE_ALIAS(ConvUint8),
      MIDGE_ALIAS(ConvInt16)};
  std::string name = type_from_signature(kernel.reflection->type_signature());
  for (const auto& [spelled_out, alias] : kAliases) replace_all(name, spelled_out, alias);
  return without_default_arguments(std::move(name));
}

std::vector<ProgramLayer> layers_with_kernels(const Program& program) {
  std::map<LayerKey, std::vector<const KernelInfo*>> used;
  std::map<LayerKey, int> pipelines;
  for (const ProgramStep& step : program.steps) {
    if (step.pipeline != 0) pipelines[key_of(step.layer)] = step.pipeline;
    std::vector<const KernelInfo*>& kernels = used[key_of(step.layer)];
    if (std::count(kernels.begin(), kernels.end(), step.kernel) == 0)
      kernels.push_back(step.kernel);
  }
  std::vector<ProgramLayer> layers = program.layers;
  for (ProgramLayer& layer : layers) {
    layer.pipeline = pipelines[key_of(layer.position)];
    for (const KernelInfo* kernel : used[key_of(layer.position)]) {
      layer.kernels.push_back(kernel_name(*kernel));
      // Where a layer multiplies by weights, the steps before its last only get the operands ready.
      layer.has_tuned_kernel = is_tuned(*kernel) || (layer.has_tuned_kernel && layer.macs == 0);
    }
  }
  return layers;
}

}  // namespace midge::host
