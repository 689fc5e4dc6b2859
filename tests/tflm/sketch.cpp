// An older Arduino program: AllOpsResolver, an ErrorReporter, and a resolver that is gone before
// AllocateTensors().
//
// usage: tflm_sketch MODEL INVOCATIONS ARENA_BYTES MISALIGNMENT
#include <TensorFlowLite.h>

#include <memory>

#include "streams.h"
#include "tensorflow/lite/micro/all_ops_resolver.h"
#include "tensorflow/lite/micro/micro_error_reporter.h"
#include "tensorflow/lite/version.h"

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const size_t arena_bytes = strtoul(argv[3], nullptr, 10);
  const size_t misalignment = strtoul(argv[4], nullptr, 10);
  const std::vector<uint8_t> flash = read_file(argv[1], misalignment);
  std::vector<uint8_t> arena(misalignment + arena_bytes);

  tflite::MicroErrorReporter reporter;
  const tflite::Model* model = tflite::GetModel(flash.data() + misalignment);
  if (model->version() != TFLITE_SCHEMA_VERSION) {
    TF_LITE_REPORT_ERROR(&reporter, "Not a model.");
    return 1;
  }
  std::unique_ptr<tflite::AllOpsResolver> resolver(new tflite::AllOpsResolver);
  tflite::MicroInterpreter interpreter{model, *resolver, arena.data() + misalignment, arena_bytes,
                                       &reporter};
  resolver.reset();
  interpreter.AllocateTensors();
  return run_streams(interpreter, atoi(argv[2])) ? 0 : 1;
}
