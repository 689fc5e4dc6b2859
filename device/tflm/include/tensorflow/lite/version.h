#pragma once

#include "tensorflow/lite/schema/schema_generated.h"

#define TFLITE_VERSION_STRING "midge"
