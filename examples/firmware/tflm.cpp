// Reads a digit with TFLM's API.
#include <math.h>
#include <stdio.h>

#include "models.h"
#include "picture.h"
#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

alignas(16) static uint8_t arena[8 * 1024];

int main() {
  // A failure logs its cause and its fix.
  RegisterDebugLogCallback([](const char* text) { printf("%s", text); });

  tflite::MicroMutableOpResolver<7> resolver;
  resolver.AddConv2D(tflite::Register_CONV_2D_INT8());
  resolver.AddDepthwiseConv2D(tflite::Register_DEPTHWISE_CONV_2D_INT8());
  resolver.AddAdd(tflite::Register_ADD_INT8());
  resolver.AddAveragePool2D(tflite::Register_AVERAGE_POOL_2D_INT8());
  resolver.AddReshape();
  resolver.AddFullyConnected(tflite::Register_FULLY_CONNECTED_INT8());
  resolver.AddSoftmax(tflite::Register_SOFTMAX_INT8());
  const tflite::Model* model = tflite::GetModel(kDigitsModel.data());
  tflite::MicroInterpreter interpreter(model, resolver, arena, sizeof(arena));
  if (interpreter.AllocateTensors() != kTfLiteOk) return 1;

  TfLiteTensor* input = interpreter.input(0);
  for (int i = 0; i < 64; ++i) {
    input->data.int8[i] =
        static_cast<int8_t>(lroundf(ink(i) / input->params.scale) + input->params.zero_point);
  }
  if (interpreter.Invoke() != kTfLiteOk) return 1;

  const int8_t* scores = interpreter.output(0)->data.int8;
  int best = 0;
  for (int digit = 1; digit < 10; ++digit) {
    if (scores[digit] > scores[best]) best = digit;
  }
  printf("That is a %d.\n", best);
}
