#pragma once

// The release of TensorFlow Lite whose interface this is.
#define TFLITE_VERSION_STRING "2.19.0+midge"
#define TFLITE_EXTENSION_APIS_VERSION_STRING TFLITE_VERSION_STRING
#define TFLITE_SCHEMA_VERSION (3)
