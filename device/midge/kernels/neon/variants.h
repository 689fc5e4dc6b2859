// The kernels for AArch64 NEON.
#pragma once

#include "midge/kernels/variant_list.h"
