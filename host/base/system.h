#pragma once

namespace midge::host {

// What differs only in words or paths takes one of these, so that any system can test all three.
enum class System { kLinux, kWindows, kMacos };

#if defined(_WIN32)
constexpr System kThisSystem = System::kWindows;
#elif defined(__APPLE__)
constexpr System kThisSystem = System::kMacos;
#else
constexpr System kThisSystem = System::kLinux;
#endif

}  // namespace midge::host
