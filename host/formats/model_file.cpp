#include "formats/model_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "formats/c_array.h"
#include "formats/file_kind.h"
#include "midge/base/limits.h"
#include "midge/error.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;

std::string list_arrays(const std::vector<CArray>& arrays) {
  constexpr size_t kMostListed = 20;
  std::string list;
  for (size_t i = 0; i < std::min(arrays.size(), kMostListed); ++i) {
    list += fmt::format("\n  {} ({})", arrays[i].name, counted(arrays[i].bytes.size(), "byte"));
  }
  return list;
}

CArray choose_array(const std::string& path, std::string_view source, const std::string& name) {
  const std::vector<CArray> arrays = find_c_arrays(source);
  if (arrays.empty()) {
    throw Error(fmt::format(
        "{} is text, but defines no array of bytes. Give a .tflite file, or the source file that "
        "has the model's bytes: a header often only declares them.",
        path));
  }
  std::vector<CArray> models;
  std::copy_if(arrays.begin(), arrays.end(), std::back_inserter(models), [&](const CArray& array) {
    return identify(array.bytes).use == Use::kModel && (name.empty() || array.name == name);
  });
  if (models.empty()) {
    throw Error(fmt::format("{} has no array{} that is a .tflite model. It has:{}", path,
                            name.empty() ? "" : " called " + printable(name), list_arrays(arrays)));
  }
  if (models.size() > 1) {
    throw Error(fmt::format("{0} holds {1} models. Choose one, as in {0}:{2}{3}", path,
                            models.size(), models[0].name, list_arrays(models)));
  }
  return std::move(models[0]);
}

std::string model_in_source(const std::string& path, std::string_view source,
                            const std::string& name) {
  CArray array = choose_array(path, source, name);
  // A string literal's array may have room for its terminator.
  if (array.problem.empty() && array.declared_size > array.bytes.size() + 1) {
    array.problem = fmt::format("it is declared with {} bytes but has {}", *array.declared_size,
                                array.bytes.size());
  }
  if (!array.problem.empty()) {
    throw Error(fmt::format("the model in {} is incomplete: {}. Generate the array again.", path,
                            array.problem));
  }
  return std::move(array.bytes);
}

}  // namespace

std::vector<uint8_t> read_model(const std::string& location) {
  std::string path = location;
  std::string array_name;
  std::error_code ignored;
  if (const size_t colon = location.rfind(':');
      colon != std::string::npos && !fs::exists(Path(location), ignored) &&
      fs::exists(Path(location.substr(0, colon)), ignored)) {
    path = location.substr(0, colon);
    array_name = location.substr(colon + 1);
  }

  std::string file = read_file(path, kMaxBytes);
  const FileKind kind = identify(file);
  if (kind.use == Use::kText) {
    file = model_in_source(path, file, array_name);
  } else if (kind.use != Use::kModel) {
    throw Error(
        fmt::format("{} is {}, not a .tflite model. {}", path, kind.name,
                    kind.advice.empty() ? "Give a .tflite file or its C array." : kind.advice));
  }
  return {file.begin(), file.end()};
}

}  // namespace midge::host
