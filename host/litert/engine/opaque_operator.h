// A TfLiteOperator as an ordinary registration.
#pragma once

#include "tensorflow/lite/core/c/common.h"

namespace midge::litert {

TfLiteRegistration registration_for(TfLiteOperator& op);
// Whether registration_for() made it. It reads only the oldest members.
bool stands_for_operator(const TfLiteRegistration& registration);
// The init function of such a registration.
void* start_operator(const TfLiteOperator& op, TfLiteContext* context, const char* options,
                     size_t size);

}  // namespace midge::litert
