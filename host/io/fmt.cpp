// The definitions of fmt, compiled once. Debian has no archive of them, and as a header-only
// library it would add about six seconds to the build of each file that formats anything.
#include <fmt/format-inl.h>

// The templates that fmt/format.h declares and leaves to the library.
FMT_BEGIN_NAMESPACE
namespace detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);

}  // namespace detail
FMT_END_NAMESPACE
