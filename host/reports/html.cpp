#include "reports/html.h"

#include <fmt/core.h>

#include "base/text.h"

namespace midge::host {
namespace {

constexpr const char* kCommonStyle = R"(
:root { color-scheme: light dark; --faint: #8883; --dim: #7b828c; --peak: #e0452f }
body { font: 14px/1.5 system-ui, sans-serif; max-width: 1240px; margin: 32px auto; padding: 0 20px }
h1 { margin: 0; overflow-wrap: anywhere }
h2 { margin: 32px 0 4px }
p { margin: 4px 0; color: var(--dim) }
svg text { font-size: 12px; fill: var(--dim) })";

constexpr const char* kHead = R"(<!doctype html><!-- {}. -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}{}</style>
)";

}  // namespace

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

std::string page_head(std::string_view mark, std::string_view title, std::string_view style) {
  return fmt::format(kHead, mark, html_text(title), kCommonStyle, style);
}

}  // namespace midge::host
