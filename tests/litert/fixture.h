#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "tensorflow/lite/interpreter.h"
#include "tensorflow/lite/kernels/kernel_util.h"
#include "tensorflow/lite/kernels/register.h"
#include "tensorflow/lite/model.h"

using testing::ElementsAre;
using testing::HasSubstr;

struct Log : tflite::ErrorReporter {
  int Report(const char* format, va_list args) override {
    char line[2048];
    const int length = std::vsnprintf(line, sizeof line, format, args);
    text += std::string(line) + "\n";
    return length;
  }
  std::string take() { return std::exchange(text, ""); }

  std::string text;
};

inline std::string converted(const std::string& name) {
  return MIDGE_TEST_MODELS "/" + name + "/model.tflite";
}

inline std::vector<int> dims_of(const TfLiteTensor* tensor) {
  return {tensor->dims->data, tensor->dims->data + tensor->dims->size};
}

template <class T = float>
std::vector<T> values_of(const TfLiteTensor* tensor) {
  const auto* first = static_cast<const T*>(tensor->data.data);
  return {first, first + tensor->bytes / sizeof(T)};
}

inline void fill(TfLiteTensor* tensor, const std::vector<float>& values) {
  ASSERT_EQ(tensor->bytes, values.size() * sizeof(float));
  std::copy(values.begin(), values.end(), tensor->data.f);
}

class LiteRt : public testing::Test {
 protected:
  // A path, or the name of one of models.py. The model is freed at once.
  TfLiteStatus build(const std::string& name) {
    const std::string path = name[0] == '/' ? name : name + ".tflite";
    const auto model = tflite::FlatBufferModel::BuildFromFile(path.c_str(), &log);
    return model ? tflite::InterpreterBuilder(*model, resolver)(&net) : kTfLiteError;
  }

  void allocate(const std::string& name) {
    ASSERT_EQ(build(name), kTfLiteOk) << log.text;
    ASSERT_EQ(net->AllocateTensors(), kTfLiteOk) << log.text;
  }

  std::vector<float> run(const std::vector<float>& input) {
    fill(net->input_tensor(0), input);
    EXPECT_EQ(net->Invoke(), kTfLiteOk) << log.text;
    return values_of(net->output_tensor(0));
  }

  int index_of(const std::string& name) const {
    int index = 0;
    while (net->tensor(index)->name != name) ++index;
    return index;
  }

  Log log;
  tflite::ops::builtin::BuiltinOpResolver resolver;
  std::unique_ptr<tflite::Interpreter> net;
};
