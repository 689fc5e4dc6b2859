// Programs include this for what a model's accessors give. They get the real library if they have
// it.
#pragma once

#include "midge_tflm/flat_views.h"

#if defined(__has_include_next)
#if __has_include_next("flatbuffers/flatbuffers.h")
#pragma GCC system_header
#include_next "flatbuffers/flatbuffers.h"
#endif
#endif
