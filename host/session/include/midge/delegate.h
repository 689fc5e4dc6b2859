// TFLite's external-delegate plugins, such as libedgetpu: see docs/accelerators.md.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "midge/error.h"

struct TfLiteDelegate;

namespace midge::host {

// The library cannot be loaded, or is not a plugin that midge can host.
class LibraryError : public Error {
 public:
  using Error::Error;
};

// The plugin loaded, but found no device or refused its options.
class DeviceError : public Error {
 public:
  using Error::Error;
};

// An open plugin and its device, which close when the last Session or other owner lets go.
class Delegate {
 public:
  using Options = std::map<std::string, std::string>;

  // The library's file name, without its folder.
  const std::string& name() const { return name_; }

 private:
  friend class PluginBackend;
  friend std::shared_ptr<Delegate> load_delegate(const std::string& library,
                                                 const Options& options);
  friend std::shared_ptr<Delegate> borrow_delegate(TfLiteDelegate* delegate);

  Delegate(const std::string& library, const Options& options);
  explicit Delegate(TfLiteDelegate* borrowed);

  std::string name_;
  std::unique_ptr<TfLiteDelegate, void (*)(TfLiteDelegate*)> native_;
};

// `library` is a path, or a name for the system to search for. Throws LibraryError or DeviceError.
std::shared_ptr<Delegate> load_delegate(const std::string& library,
                                        const Delegate::Options& options = {});

// One that the program made, as edgetpu_create_delegate() does, and that must outlive its sessions.
// Throws LibraryError if it is null or opaque.
std::shared_ptr<Delegate> borrow_delegate(TfLiteDelegate* delegate);

}  // namespace midge::host
