// The calls of the C interface that lead up to an interpreter.
#include "litert/c_api/handles.h"
#include "litert/engine/opaque_operator.h"
#include "litert/engine/report.h"
#include "tensorflow/lite/core/kernels/register.h"
#include "tensorflow/lite/version.h"

namespace {

template <class Build>
TfLiteModel* create_model(TfLiteReportFunction report, void* user_data, Build build) {
  std::unique_ptr<TfLiteModel> model(new TfLiteModel{{report, user_data}, nullptr});
  model->impl = build(&model->reporter);
  return model->impl ? model.release() : nullptr;
}

TfLiteInterpreter* create_interpreter(const TfLiteModel* model,
                                      const TfLiteInterpreterOptions* given,
                                      tflite::MutableOpResolver kernels) {
  const TfLiteInterpreterOptions options = given != nullptr ? *given : TfLiteInterpreterOptions();
  std::unique_ptr<TfLiteInterpreter> made(new TfLiteInterpreter{options.reporter, nullptr});
  if (model == nullptr) {
    midge::litert::report(&made->reporter, "The model is null. Check that it could be created.");
    return nullptr;
  }
  kernels.AddAll(options.added_kernels);
  const tflite::OpResolver* resolver = &kernels;
  if (options.resolver.is_set()) resolver = &options.resolver;
  tflite::InterpreterBuilder builder(model->impl->GetModel(), *resolver, &made->reporter, nullptr,
                                     model->impl->allocation());
  for (TfLiteDelegate* delegate : options.delegates) builder.AddDelegate(delegate);
  // LiteRT too reports a bad number of threads, and goes on with the default.
  builder.SetNumThreads(options.threads);
  if (builder(&made->impl) != kTfLiteOk) return nullptr;
  if (options.may_cancel) made->impl->EnableCancellation();
  made->impl->UseNNAPI(options.asks_for_nnapi);
  return made.release();
}

}  // namespace

const char* TfLiteVersion() { return TFLITE_VERSION_STRING; }
const char* TfLiteExtensionApisVersion() { return TFLITE_EXTENSION_APIS_VERSION_STRING; }
int TfLiteSchemaVersion() { return TFLITE_SCHEMA_VERSION; }

// --- Models

TfLiteModel* TfLiteModelCreate(const void* data, size_t size) {
  return TfLiteModelCreateWithErrorReporter(data, size, nullptr, nullptr);
}

TfLiteModel* TfLiteModelCreateWithErrorReporter(const void* data, size_t size,
                                                TfLiteReportFunction report, void* user_data) {
  return create_model(report, user_data, [&](tflite::ErrorReporter* reporter) {
    return tflite::FlatBufferModel::BuildFromBuffer(static_cast<const char*>(data), size, reporter);
  });
}

TfLiteModel* TfLiteModelCreateFromFile(const char* path) {
  return TfLiteModelCreateFromFileWithErrorReporter(path, nullptr, nullptr);
}

TfLiteModel* TfLiteModelCreateFromFileWithErrorReporter(const char* path,
                                                        TfLiteReportFunction report,
                                                        void* user_data) {
  return create_model(report, user_data, [&](tflite::ErrorReporter* reporter) {
    return tflite::FlatBufferModel::BuildFromFile(path, reporter);
  });
}

void TfLiteModelDelete(TfLiteModel* model) { delete model; }

// --- Options

TfLiteInterpreterOptions* TfLiteInterpreterOptionsCreate() { return new TfLiteInterpreterOptions; }

TfLiteInterpreterOptions* TfLiteInterpreterOptionsCopy(const TfLiteInterpreterOptions* options) {
  return new TfLiteInterpreterOptions(*options);
}

void TfLiteInterpreterOptionsDelete(TfLiteInterpreterOptions* options) { delete options; }

void TfLiteInterpreterOptionsSetNumThreads(TfLiteInterpreterOptions* options, int32_t count) {
  options->threads = count;
}

void TfLiteInterpreterOptionsSetErrorReporter(TfLiteInterpreterOptions* options,
                                              TfLiteReportFunction report, void* user_data) {
  options->reporter = {report, user_data};
}

TfLiteStatus TfLiteInterpreterOptionsEnableCancellation(TfLiteInterpreterOptions* options,
                                                        bool enable) {
  options->may_cancel = enable;
  return kTfLiteOk;
}

void TfLiteInterpreterOptionsAddDelegate(TfLiteInterpreterOptions* options,
                                         TfLiteDelegate* delegate) {
  options->delegates.push_back(delegate);
}

void TfLiteInterpreterOptionsSetUseNNAPI(TfLiteInterpreterOptions* options, bool enable) {
  options->asks_for_nnapi = enable;
}

void TfLiteInterpreterOptionsAddBuiltinOp(TfLiteInterpreterOptions* options,
                                          TfLiteBuiltinOperator op,
                                          const TfLiteRegistration* registration,
                                          int32_t min_version, int32_t max_version) {
  options->added_kernels.AddBuiltin(static_cast<tflite::BuiltinOperator>(op), registration,
                                    min_version, max_version);
}

void TfLiteInterpreterOptionsAddCustomOp(TfLiteInterpreterOptions* options, const char* name,
                                         const TfLiteRegistration* registration,
                                         int32_t min_version, int32_t max_version) {
  options->added_kernels.AddCustom(name, registration, min_version, max_version);
}

void TfLiteInterpreterOptionsAddOperator(TfLiteInterpreterOptions* options, TfLiteOperator* op) {
  const TfLiteRegistration registration = midge::litert::registration_for(*op);
  const int version = TfLiteOperatorGetVersion(op);
  if (const char* name = TfLiteOperatorGetCustomName(op)) {
    TfLiteInterpreterOptionsAddCustomOp(options, name, &registration, version, version);
  } else {
    TfLiteInterpreterOptionsAddBuiltinOp(options, TfLiteOperatorGetBuiltInCode(op), &registration,
                                         version, version);
  }
}

void TfLiteInterpreterOptionsSetOpResolver(
    TfLiteInterpreterOptions* options,
    const TfLiteRegistration* (*find_builtin)(void* user_data, TfLiteBuiltinOperator op,
                                              int version),
    const TfLiteRegistration* (*find_custom)(void* user_data, const char* name, int version),
    void* user_data) {
  options->resolver.find_builtin = find_builtin;
  options->resolver.find_custom = find_custom;
  options->resolver.data = user_data;
}

// --- Interpreters

TfLiteInterpreter* TfLiteInterpreterCreate(const TfLiteModel* model,
                                           const TfLiteInterpreterOptions* options) {
  return create_interpreter(model, options, tflite::ops::builtin::BuiltinOpResolver());
}

TfLiteInterpreter* TfLiteInterpreterCreateWithSelectedOps(const TfLiteModel* model,
                                                          const TfLiteInterpreterOptions* options) {
  return create_interpreter(model, options, {});
}

void TfLiteInterpreterDelete(TfLiteInterpreter* interpreter) { delete interpreter; }
