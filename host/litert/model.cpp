#include "litert/engine/report.h"
#include "load/interop.h"
#include "session/state.h"
#include "tensorflow/lite/core/model_builder.h"
#include "tflm/model_file.h"

namespace tflite {
namespace {

using midge::litert::attempt;
using midge::litert::Error;

bool is_whole(const void* data, size_t size) {
  return VerifyModelBuffer(midge::tflm::flat::Verifier(static_cast<const uint8_t*>(data), size));
}

void check(const std::vector<uint8_t>& bytes) {
  if (!midge::Model::has_identifier(midge::host::file_of({bytes.data(), bytes.size()})))
    throw Error("This is not a .tflite model. Pass the file that the converter wrote.");
  // The verifier does not reach to the end of a larger model, whose load checks all that it reads.
  if (bytes.size() <= midge::tflm::kSchemaReach && !is_whole(bytes.data(), bytes.size()))
    throw Error("The model is damaged or cut short. Copy or convert it again.");
}

// The least size that holds a whole model. The verifier reads only the model's own parts, and
// stops at those that a size leaves out, so no trial reads past the model's true end.
size_t size_of(const Model* model) {
  size_t too_few = 0;
  size_t enough = midge::tflm::kSchemaReach;
  if (model == nullptr || !is_whole(model, enough))
    throw Error("This is not a .tflite model. Pass what GetModel() gives for a model's bytes.");
  while (enough - too_few > 1) {
    const size_t middle = (too_few + enough) / 2;
    (is_whole(model, middle) ? enough : too_few) = middle;
  }
  return enough;
}

Allocation::Bytes copy_of(const void* data, size_t size) {
  if (data == nullptr) throw Error("The model is a null pointer. Pass a .tflite file's bytes.");
  const auto* bytes = static_cast<const uint8_t*>(data);
  return std::make_shared<std::vector<uint8_t>>(bytes, bytes + size);
}

}  // namespace

FlatBufferModel::FlatBufferModel(const Allocation::Bytes& bytes, TfLiteVerifier* verifier,
                                 ErrorReporter* reporter)
    : allocation_(bytes), reporter_(reporter != nullptr ? reporter : DefaultErrorReporter()) {
  check(*bytes);
  if (verifier != nullptr && !verifier->Verify(reinterpret_cast<const char*>(bytes->data()),
                                               static_cast<int>(bytes->size()), reporter_))
    throw Error("The program's own verifier refused the model. Give it one that it accepts.");
}

FlatBufferModel::Ptr FlatBufferModel::VerifyAndBuildFromFile(const char* path,
                                                             TfLiteVerifier* verifier,
                                                             ErrorReporter* reporter) {
  Ptr model;
  attempt(reporter, [&] {
    if (path == nullptr) throw Error("The model's path is a null pointer. Name a .tflite file.");
    const auto bytes = std::make_shared<std::vector<uint8_t>>(midge::host::read_model_file(path));
    model.reset(new FlatBufferModel(bytes, verifier, reporter));
  });
  return model;
}

FlatBufferModel::Ptr FlatBufferModel::VerifyAndBuildFromBuffer(const char* data, size_t size,
                                                               TfLiteVerifier* verifier,
                                                               ErrorReporter* reporter) {
  Ptr model;
  attempt(reporter,
          [&] { model.reset(new FlatBufferModel(copy_of(data, size), verifier, reporter)); });
  return model;
}

FlatBufferModel::Ptr FlatBufferModel::BuildFromModel(const Model* model, ErrorReporter* reporter) {
  size_t size = 0;
  if (attempt(reporter, [&] { size = size_of(model); }) != kTfLiteOk) return nullptr;
  return BuildFromBuffer(reinterpret_cast<const char*>(model), size, reporter);
}

std::map<std::string, std::string> FlatBufferModel::ReadAllMetadata() const {
  std::map<std::string, std::string> all;
  if (GetModel()->metadata() == nullptr) return all;
  const midge::File file =
      midge::host::file_of({static_cast<const uint8_t*>(allocation_.base()), allocation_.bytes()});
  for (const Metadata* entry : *GetModel()->metadata()) {
    const midge::Vector<uint8_t> value =
        midge::Model(file).buffer(static_cast<int32_t>(entry->buffer()));
    if (entry->name() != nullptr && !value.empty())
      all[entry->name()->str()].assign(value.data(), value.data() + value.size());
  }
  return all;
}

std::string FlatBufferModel::GetMinimumRuntime() const {
  const std::string padded = ReadAllMetadata()["min_runtime_version"];
  return padded.substr(0, padded.find('\0'));
}

}  // namespace tflite
