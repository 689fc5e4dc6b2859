#pragma once

#include "tensorflow/lite/core/c/common.h"
