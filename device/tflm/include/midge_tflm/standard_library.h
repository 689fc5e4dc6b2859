// TFLM's headers bring in these parts of the C++ library, and programs rely on that. Firmware that
// has no such library does without them.
#pragma once

#if defined(__has_include)
#if __has_include(<new>)
#include <new>
#endif
#if __STDC_HOSTED__ && __has_include(<vector>)
#define MIDGE_TFLM_HAS_STANDARD_LIBRARY
// Some Arduino cores define these as macros, which the library cannot be read with.
#pragma push_macro("abs")
#pragma push_macro("max")
#pragma push_macro("min")
#pragma push_macro("round")
#undef abs
#undef max
#undef min
#undef round
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <limits>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
#pragma pop_macro("abs")
#pragma pop_macro("max")
#pragma pop_macro("min")
#pragma pop_macro("round")
#endif
#endif
