#include "reports/inspect/html.h"

#include "base/text.h"

namespace midge::host {

std::string html_text(std::string_view text) {
  constexpr std::string_view kMarkup = "&<>\"'";
  std::string escaped;
  for (const char c : printable(text)) {
    if (kMarkup.find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped += "&#" + std::to_string(int{c}) + ';';
    }
  }
  return escaped;
}

}  // namespace midge::host
