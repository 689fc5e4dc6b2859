// TFLM's headers bring in these parts of the C++ library, and programs rely on that. Firmware that
// has no such library does without them.
#pragma once

#if defined(__has_include)
#if __has_include(<new>)
#include <new>
#endif
#if __STDC_HOSTED__ && __has_include(<vector>)
#define MIDGE_TFLM_HAS_STANDARD_LIBRARY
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
#endif
#endif
