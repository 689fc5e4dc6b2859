#pragma once

#include <string>
#include <string_view>

namespace midge::host {

// Any bytes as the text of an element or a quoted attribute.
std::string html_text(std::string_view text);

}  // namespace midge::host
