#include "session/plugin/shared_library.h"

#ifdef _WIN32
#include <windows.h>

#include "base/path.h"
#else
#include <dlfcn.h>
#endif

namespace midge::host {

#ifdef _WIN32

void* open_shared_library(const std::string& library, std::string& cause) {
  Path path = library;
  // A plugin's own DLLs lie beside it, where Windows looks only if it is given the whole path.
  const bool is_path = path.has_parent_path();
  if (is_path && !path.has_root_directory()) path = std::filesystem::absolute(path);
  DWORD old_mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &old_mode);  // Or a dialog would report the failure.
  const HMODULE module = LoadLibraryExW(path.make_preferred().c_str(), nullptr,
                                        is_path ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  if (module == nullptr) cause = "Windows error " + std::to_string(GetLastError());
  SetThreadErrorMode(old_mode, nullptr);
  return module;
}

void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

#else

void* open_shared_library(const std::string& library, std::string& cause) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) cause = dlerror();
  return handle;
}

void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

#endif

}  // namespace midge::host
