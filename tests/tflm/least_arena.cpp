// Prints arena_used_bytes() for the model on standard input, and fails unless that is the least
// arena that loads it. It needs no C++ library, so it also runs on an emulated board.
#include <stdio.h>

#include "tensorflow/lite/micro/all_ops_resolver.h"
#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"
#include "tensorflow/lite/micro/micro_interpreter.h"

namespace {

alignas(16) uint8_t model[1 << 20];
alignas(16) uint8_t arena[1 << 20];

// 0 if it does not load.
size_t used_of(size_t bytes) {
  const tflite::AllOpsResolver resolver;
  tflite::MicroInterpreter interpreter(tflite::GetModel(model), resolver, arena, bytes);
  return interpreter.AllocateTensors() == kTfLiteOk ? interpreter.arena_used_bytes() : 0;
}

}  // namespace

int main() {
  RegisterDebugLogCallback([](const char* /*text*/) {});
  if (fread(model, 1, sizeof(model), stdin) == 0) return 1;
  const size_t used = used_of(sizeof(arena));
  printf("%lu\n", static_cast<unsigned long>(used));
  return used != 0 && used_of(used) == used && used_of(used - 1) == 0 ? 0 : 1;
}
