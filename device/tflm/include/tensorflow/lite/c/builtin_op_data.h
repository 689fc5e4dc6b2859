#pragma once

#include "tensorflow/lite/core/c/builtin_op_data.h"
