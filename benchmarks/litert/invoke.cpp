// Invokes a model on inputs of zeros, through one of three libraries. `compare` counts the
// instructions of measured_invocations().   usage: invoke_LIBRARY MODEL COUNT
#include <cstdlib>

namespace {

template <class Invoke>
__attribute__((noinline)) int measured_invocations(int count, Invoke invoke) {
  while (count > 0 && invoke()) --count;
  return count == 0 ? 0 : 1;
}

// The first invocation does work that the others do not.
template <class Invoke>
int measure(const char* count, Invoke invoke) {
  return invoke() ? measured_invocations(std::atoi(count), invoke) : 1;
}

}  // namespace

#if defined(WITH_SESSION)

#include <cstring>

#include "midge/session.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  auto session = midge::host::Session::from_file(argv[1]);
  for (int i = 0; i < session.interpreter().input_count(); ++i)
    std::memset(session.input(i).raw(), 0, session.input(i).bytes());
  return measure(argv[2], [&] { return session.invoke(), true; });
}

#elif defined(WITH_LITERT)

#include "tensorflow/lite/kernels/register.h"

int main(int argc, char** argv) {
  const auto model = argc == 3 ? tflite::FlatBufferModel::BuildFromFile(argv[1]) : nullptr;
  const tflite::ops::builtin::BuiltinOpResolver resolver;
  std::unique_ptr<tflite::Interpreter> interpreter;
  if (!model || tflite::InterpreterBuilder(*model, resolver)(&interpreter) != kTfLiteOk) return 2;
  interpreter->AllocateTensors();
  return measure(argv[2], [net = interpreter.get()] { return net->Invoke() == kTfLiteOk; });
}

#else

#include "tensorflow/lite/c/c_api.h"

int main(int argc, char** argv) {
  TfLiteModel* model = argc == 3 ? TfLiteModelCreateFromFile(argv[1]) : nullptr;
  TfLiteInterpreter* interpreter = TfLiteInterpreterCreate(model, nullptr);
  if (interpreter == nullptr) return 2;
  TfLiteInterpreterAllocateTensors(interpreter);
  return measure(argv[2], [=] { return TfLiteInterpreterInvoke(interpreter) == kTfLiteOk; });
}

#endif
