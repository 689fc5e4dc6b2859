// TFLite's external-delegate plugins, such as libedgetpu: see docs/accelerators.md.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "midge/error.h"

namespace midge::host {

namespace abi {
struct Delegate;
}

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

  Delegate(const std::string& library, const Options& options);

  std::string name_;
  std::unique_ptr<abi::Delegate, void (*)(abi::Delegate*)> native_;
};

// `library` is a path, or a name for the system to search for. Throws LibraryError or DeviceError.
std::shared_ptr<Delegate> load_delegate(const std::string& library,
                                        const Delegate::Options& options = {});

}  // namespace midge::host
