// Static libraries, for projects whose own compiler cannot build generated code or the runtime.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/emulator/executable.h"
#include "targets/target.h"

namespace midge::host {

bool is_cortex_m(const Target& target);

// Where the target's libraries go within the generated folder: one for each float ABI, since a
// linker refuses to mix them. It is empty if midge's compiler cannot serve the target's projects.
Words archive_paths(const Target& target, const std::string& name);

// Builds them from the model's generated files, and returns them by those paths. Throws Error if a
// tool is missing or fails.
std::map<std::string, std::string> build_archives(const Target& target, const std::string& name,
                                                  const std::map<std::string, std::string>& files);

// One library of `units`, which are among `files`, for the target's own flags. It has no mark.
std::string build_archive(const Target& target, const std::map<std::string, std::string>& files,
                          const std::vector<Unit>& units);

}  // namespace midge::host
