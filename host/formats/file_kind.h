#pragma once

#include <string_view>

namespace midge::host {

// What a file can be used as.
enum class Use { kModel, kArray, kPicture, kAudio, kText, kNone };

struct FileKind {
  Use use;
  std::string_view name;    // "an ONNX model"
  std::string_view advice;  // For a file of no use: how to get one that is.
};

// Judges by the contents, since names mislead: a saved web page is often called model.tflite.
FileKind identify(std::string_view file);

}  // namespace midge::host
