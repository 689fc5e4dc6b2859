#pragma once

#include "midge/base/text.h"
#include "midge/model/model.h"
#include "tensorflow/lite/micro/micro_op_resolver.h"

namespace midge::tflm {

// Null if the resolver does not have the operator.
const TFLMRegistration* find_in(const tflite::MicroOpResolver& resolver, OperatorId id);

bool lacks_operators(const tflite::MicroOpResolver& resolver, const Model& model);

// Names all of them, with the lines to add and the size that the resolver then needs.
void explain_lacking_operators(const tflite::MicroOpResolver& resolver, const Model& model,
                               TextWriter& out);

}  // namespace midge::tflm
