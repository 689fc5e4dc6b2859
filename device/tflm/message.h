#pragma once

#include <stddef.h>

#include "midge/base/text.h"
#include "midge/interpreter.h"
#include "tensorflow/lite/core/api/error_reporter.h"

namespace midge::tflm {

// Gathers pieces of text into lines, for the reporter or, if that is null, the log.
class LineBuffer {
 public:
  explicit LineBuffer(tflite::ErrorReporter* reporter) : reporter_(reporter) {}

  static void write(void* buffer, const char* text);

 private:
  void put(char letter);
  void send(size_t count);

  tflite::ErrorReporter* reporter_;
  char line_[128];
  size_t length_ = 0;
};

// Sends the whole lines that `compose(TextWriter&)` writes.
template <class Compose>
void report([[maybe_unused]] tflite::ErrorReporter* reporter, [[maybe_unused]] Compose compose) {
#ifndef TF_LITE_STRIP_ERROR_STRINGS
  LineBuffer buffer(reporter);
  TextWriter out(LineBuffer::write, &buffer);
  compose(out);
#endif
}

inline void explain(const Interpreter& net, TextWriter& out) {
  net.explain([](void* writer, const char* text) { *static_cast<TextWriter*>(writer) << text; },
              &out);
}

}  // namespace midge::tflm
