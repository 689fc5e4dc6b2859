#include "midge/delegate.h"

#include <filesystem>
#include <vector>

#include "base/path.h"
#include "session/plugin/abi.h"
#include "session/plugin/shared_library.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;

using CreateDelegate = TfLiteDelegate* (*)(const char* const* keys, const char* const* values,
                                           size_t count, void (*report)(const char* message));
using DestroyDelegate = void (*)(TfLiteDelegate* delegate);

// The callback that reports why no delegate was made has no argument to say whose it is.
thread_local std::string creation_report;

std::string file_name(const std::string& library) { return Path(library).filename().u8string(); }

bool is_edge_tpu(const std::string& library) {
  return file_name(library).find("edgetpu") != std::string::npos;
}

std::string advice_on_loading(const std::string& library) {
  std::error_code ignored;
  const Path path = library;
  if (fs::exists(path, ignored)) {
    return path.has_parent_path()
               ? "It must be built for this machine, and the libraries that it needs must be there."
               : "For the file in this folder, write ./" + library + ".";
  }
  if (path.has_parent_path()) return "Check the path.";
  return std::string("Install it") + (is_edge_tpu(library) ? " (Coral's libedgetpu1-std)" : "") +
         ", or give its full path.";
}

// It is never closed, since plugins leave threads and static objects behind.
void* open_library(const std::string& library) {
  if (library.empty()) throw LibraryError("The delegate has no name. Give its library's path.");
  std::string cause;
  if (void* handle = open_shared_library(library, cause)) return handle;
  throw LibraryError("Cannot load the delegate library " + library + " (" + cause + "). " +
                     advice_on_loading(library));
}

template <class Function>
Function find_function(void* handle, const char* name, const std::string& library) {
  if (void* address = find_symbol(handle, name)) return reinterpret_cast<Function>(address);
  throw LibraryError(library + " is not a TFLite delegate plugin: it has no function " + name +
                     ". Use the library that the device's maker gives for load_delegate().");
}

DeviceError no_device(const std::string& library) {
  const std::string cause = creation_report.empty() ? "" : " It says: " + creation_report + ".";
  return DeviceError(
      library + " loaded, but opened no device." + cause +
      (is_edge_tpu(library)
           ? " Check that the Edge TPU is there (lsusb, or /dev/apex_0), that your user may open "
             "it (the group plugdev or apex), that no other process has it, and the option "
             "`device`."
           : " Check that the device is connected, that your user may open it, and the options."));
}

void require_classic(const TfLiteDelegate& delegate, const std::string& name) {
  if (delegate.Prepare != nullptr) return;
  throw LibraryError(name +
                     " is an opaque delegate, which needs LiteRT's own library. Use a build of it "
                     "for the classic TfLiteDelegate interface.");
}

}  // namespace

Delegate::Delegate(const std::string& library, const Options& options)
    : name_(file_name(library)), native_(nullptr, nullptr) {
  void* handle = open_library(library);
  const auto create =
      find_function<CreateDelegate>(handle, "tflite_plugin_create_delegate", library);
  const auto destroy =
      find_function<DestroyDelegate>(handle, "tflite_plugin_destroy_delegate", library);

  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : options) {
    keys.push_back(key.c_str());
    values.push_back(value.c_str());
  }
  // Some plugins refuse null arrays, even empty ones.
  keys.push_back(nullptr);
  values.push_back(nullptr);
  creation_report.clear();
  const auto report = [](const char* message) { creation_report += message; };
  native_ = {create(keys.data(), values.data(), options.size(), report), destroy};
  if (!native_) throw no_device(library);
  require_classic(*native_, library);
}

Delegate::Delegate(TfLiteDelegate* borrowed)
    : name_("the delegate"), native_(borrowed, [](TfLiteDelegate* /*delegate*/) {}) {
  if (borrowed == nullptr) {
    throw LibraryError(
        "The delegate is null, as it is when its library finds no device. Check that the device "
        "is connected, and that your user may open it.");
  }
  require_classic(*borrowed, "This");
}

std::shared_ptr<Delegate> borrow_delegate(TfLiteDelegate* delegate) {
  return std::shared_ptr<Delegate>(new Delegate(delegate));
}

std::shared_ptr<Delegate> load_delegate(const std::string& library,
                                        const Delegate::Options& options) {
  return std::shared_ptr<Delegate>(new Delegate(library, options));
}

}  // namespace midge::host
