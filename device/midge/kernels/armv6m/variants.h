// The kernels for Cortex-M0 and M0+.
#pragma once

#include "midge/kernels/variant_list.h"
