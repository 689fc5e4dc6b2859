// A port whose DebugLog() takes only the text, with or without the header that declares it.
//
// usage: tflm_old_port MODEL
#include "streams.h"
#include "tensorflow/lite/micro/micro_error_reporter.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

#ifdef WITH_HEADER
#include "tensorflow/lite/micro/debug_log.h"
#endif

// NOLINTNEXTLINE(readability-identifier-naming): TFLM's name.
extern "C" void DebugLog(const char* text) { fputs(text, stdout); }

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::vector<uint8_t> flash = read_file(argv[1]);
  std::vector<uint8_t> arena(4096);
  tflite::MicroErrorReporter reporter;
  const tflite::MicroMutableOpResolver<1> resolver;
  // Before C++17 this needs a move constructor.
  auto interpreter = tflite::MicroInterpreter(tflite::GetModel(flash.data()), resolver,
                                              arena.data(), arena.size(), &reporter);
  MicroPrintf("Status %d", interpreter.AllocateTensors());
  DebugLog("100%\n");
}
