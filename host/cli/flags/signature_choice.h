// Keeps a signature that midge cannot run, such as one for training, from stopping the others.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace midge::host {

// Unless one `signature` was asked for, a load takes all of them. This empties those that cannot be
// loaded, other than the main graph. It gives a note for the user, which is empty if all is well.
std::string leave_out_refused_signatures(std::vector<uint8_t>& model, const std::string& signature);

// The same, with the note on standard error.
std::vector<uint8_t> without_refused_signatures(std::vector<uint8_t> model,
                                                const std::string& signature = "");

}  // namespace midge::host
