#include "litert/engine/edge_tpu.h"

#include "midge/loader/requirement.h"
#include "session/plugin/plugin_backend.h"
#include "session/plugin/user_kernels.h"

namespace midge::litert {
namespace {

#if defined(_WIN32)
constexpr const char* kLibrary = "edgetpu.dll";
#elif defined(__APPLE__)
constexpr const char* kLibrary = "libedgetpu.1.dylib";
#else
constexpr const char* kLibrary = "libedgetpu.so.1";
#endif

host::Bytes bytes_of(const Recipe& recipe) { return {recipe.model->data(), recipe.model->size()}; }

void require_compiled(const Recipe& recipe, const std::string& attachment) {
  const File file = host::file_of(bytes_of(recipe));
  if (host::is_compiled_for_edge_tpu(Model(file))) return;
  throw Error(
      "Nothing would run on the Edge TPU, because the model is not compiled for it. Run "
      "edgetpu_compiler on the model, and load the file that it writes, whose name ends in "
      "_edgetpu.tflite. To run this one on the CPU, leave out the Edge TPU's " +
      attachment + ".");
}

}  // namespace

void prepare_for_edge_tpu(Recipe& recipe) {
  if (recipe.settings->external_contexts[kTfLiteEdgeTpuContext] == nullptr) return;
  require_compiled(recipe, "context");
  if (!recipe.options.delegates.empty()) return;
  for (const Operator& entry : host::user_operators(bytes_of(recipe), *recipe.settings)) {
    if (compare(entry.id, host::kEdgeTpuOperator) == 0) return;
  }
  // Without options, libedgetpu shares the first device that is open already.
  try {
    recipe.options.delegates = {host::load_delegate(kLibrary)};
  } catch (const Error& error) {
    throw StatusError(kTfLiteUnresolvedOps,
                      "The resolver has no kernel for edgetpu-custom-op. Add it with "
                      "AddCustom(edgetpu::kCustomOp, edgetpu::RegisterCustomOp()). midge tried "
                      "libedgetpu's delegate in its place: " +
                          std::string(error.what()));
  }
}

void check_edge_tpu(const Recipe& recipe, const Load& load) {
  for (const auto& plugin : load.session.plugins) {
    if (plugin->is_edge_tpu()) require_compiled(recipe, "delegate");
  }
}

}  // namespace midge::litert
