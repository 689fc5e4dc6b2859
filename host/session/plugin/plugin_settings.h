#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "session/plugin/abi.h"

namespace midge::host {

// A kernel that is written for LiteRT, as a resolver is given it.
struct UserKernel {
  TfLiteRegistration registration = {};
  // If given, it takes the place of registration.init, which can carry no data.
  std::function<void*(TfLiteContext*, const char*, size_t)> init;
  void* builtin_data = nullptr;  // If given, it takes the place of the file's options.
};

using ExternalContexts = std::array<TfLiteExternalContext*, kTfLiteMaxExternalContexts>;

// What a program that is written for LiteRT tells plugins and kernels, beyond SessionOptions.
struct PluginSettings {
  std::map<int32_t, UserKernel> kernels;  // By their place among the model's operator codes.
  ExternalContexts external_contexts = {};
  int threads = -1;
  bool allows_float16 = false;
  std::function<void(const std::string&)> log;  // If given, it gets each report at once.
  // Whether the program reads SessionState::dynamic_output(). Only then may one change its shape.
  bool reads_dynamic_outputs = false;
};

}  // namespace midge::host
