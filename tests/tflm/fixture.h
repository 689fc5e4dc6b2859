#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "streams.h"
#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"

// Collects the log, and has an arena and the models of tests/models.
class TflmTest : public testing::Test {
 protected:
  TflmTest() {
    log.clear();
    RegisterDebugLogCallback([](const char* text) { log += text; });
  }

  const tflite::Model* model(const std::string& name) {
    files_.push_back(read_file((MIDGE_TEST_MODELS "/" + name + "/model.tflite").c_str()));
    return tflite::GetModel(files_.back().data());
  }

  static inline std::string log;
  std::vector<uint8_t> arena = std::vector<uint8_t>(size_t{64} * 1024);

 private:
  std::vector<std::vector<uint8_t>> files_;
};
