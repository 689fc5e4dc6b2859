#pragma once

#include <map>
#include <string>

#include "analysis/program.h"

namespace midge::host {

// Throws Error unless `name` can start C identifiers and name files.
void check_name(const std::string& name);

// Every file of the generated folder, by its path, for a planned program.
std::map<std::string, std::string> emit_folder(const Program& program, const std::string& name);

}  // namespace midge::host
