#pragma once

#include <string>

namespace tflite {

using std::string;  // NOLINT(misc-unused-using-decls): programs write it without std::.

}  // namespace tflite
