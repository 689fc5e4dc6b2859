#include "midge/model/builtin.h"
#include "model_file.h"

namespace tflite {

uint32_t Model::version() const {
  const midge::File file = midge::tflm::file_of(this);
  return midge::Model::has_identifier(file) ? midge::Model(file).version() : 0;
}

const char* EnumNameBuiltinOperator(BuiltinOperator op) {
  const char* name = midge::builtin_name(op);
  return name != nullptr ? name : "";
}

}  // namespace tflite
