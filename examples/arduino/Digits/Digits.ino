// Reads a digit with TFLM's API. The library's zip has the model beside this sketch, as model.h.
#include <TensorFlowLite.h>

#include "model.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

// The ink in each pixel, from 0 to 9.
const char kPicture[] =
    "00179500"
    "00774920"
    "01820920"
    "00026930"
    "00079950"
    "00037100"
    "00065000"
    "00192000";

alignas(16) uint8_t arena[8 * 1024];

void setup() {
  Serial.begin(115200);
  while (!Serial) delay(10);

  tflite::MicroMutableOpResolver<7> resolver;
  resolver.AddConv2D(tflite::Register_CONV_2D_INT8());
  resolver.AddDepthwiseConv2D(tflite::Register_DEPTHWISE_CONV_2D_INT8());
  resolver.AddAdd(tflite::Register_ADD_INT8());
  resolver.AddAveragePool2D(tflite::Register_AVERAGE_POOL_2D_INT8());
  resolver.AddReshape();
  resolver.AddFullyConnected(tflite::Register_FULLY_CONNECTED_INT8());
  resolver.AddSoftmax(tflite::Register_SOFTMAX_INT8());

  // A failure prints its cause and its fix.
  tflite::MicroInterpreter interpreter(tflite::GetModel(kModel), resolver, arena, sizeof(arena));
  if (interpreter.AllocateTensors() != kTfLiteOk) return;

  TfLiteTensor* input = interpreter.input(0);
  for (size_t i = 0; i < input->bytes; ++i) {
    const float ink = (kPicture[i] - '0') / 9.0f;
    input->data.int8[i] = lroundf(ink / input->params.scale) + input->params.zero_point;
  }
  if (interpreter.Invoke() != kTfLiteOk) return;

  const int8_t* scores = interpreter.output(0)->data.int8;
  int best = 0;
  for (int digit = 1; digit < 10; ++digit) {
    if (scores[digit] > scores[best]) best = digit;
  }
  Serial.print("That is a ");
  Serial.println(best);
}

void loop() {}
