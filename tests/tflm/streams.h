// Stands in for a board's flash, sensors and display.
#pragma once

#include <stdio.h>

#include <vector>

#include "tensorflow/lite/micro/micro_interpreter.h"

// The file's bytes, after `offset` spare ones.
inline std::vector<uint8_t> read_file(const char* path, size_t offset = 0) {
  std::vector<uint8_t> bytes(offset);
  FILE* file = fopen(path, "rb");
  if (file == nullptr) abort();
  for (int byte = getc(file); byte != EOF; byte = getc(file)) bytes.push_back(byte);
  fclose(file);
  bytes.shrink_to_fit();
  return bytes;
}

// Each invocation takes its inputs from standard input, and gives its outputs to standard output.
inline bool run_streams(tflite::MicroInterpreter& interpreter, int invocations) {
  for (int turn = 0; turn < invocations; ++turn) {
    for (size_t i = 0; i < interpreter.inputs_size(); ++i) {
      const TfLiteTensor* input = interpreter.input(i);
      if (input == nullptr || fread(input->data.data, 1, input->bytes, stdin) != input->bytes)
        return false;
    }
    if (interpreter.Invoke() != kTfLiteOk) return false;
    for (size_t i = 0; i < interpreter.outputs_size(); ++i)
      fwrite(interpreter.output(i)->data.data, 1, interpreter.output(i)->bytes, stdout);
  }
  return true;
}
