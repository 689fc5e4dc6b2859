// From midge's exceptions to LiteRT's statuses and reporters.
#pragma once

#include <exception>
#include <string>

#include "midge/error.h"
#include "tensorflow/lite/core/api/error_reporter.h"
#include "tensorflow/lite/core/c/c_api_types.h"

namespace midge::litert {

using host::Error;

// An Error for which LiteRT has another status than kTfLiteError.
class StatusError : public Error {
 public:
  StatusError(TfLiteStatus code, const std::string& message) : Error(message), status(code) {}

  TfLiteStatus status;
};

// A null reporter stands for the default one.
void report(tflite::ErrorReporter* reporter, const std::string& message);
TfLiteStatus report(tflite::ErrorReporter* reporter, const std::exception& error);

// For what is no failure, and so is not a reporter's business.
void warn(const std::string& message);

// Calls `action`, and reports what it throws.
template <class Action>
TfLiteStatus attempt(tflite::ErrorReporter* reporter, Action action) {
  try {
    action();
    return kTfLiteOk;
  } catch (const std::exception& error) {
    return report(reporter, error);
  }
}

}  // namespace midge::litert
