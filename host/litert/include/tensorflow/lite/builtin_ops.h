// The builtin operators' numbers for C, such as kTfLiteBuiltinConv2d.
#pragma once

typedef enum {
#define MIDGE_LITERT_BUILTIN(NAME, Name, code) kTfLiteBuiltin##Name = code,
#include "midge_litert/builtins.def"
#undef MIDGE_LITERT_BUILTIN
} TfLiteBuiltinOperator;
