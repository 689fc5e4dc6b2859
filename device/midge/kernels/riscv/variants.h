// The kernels for RV32IM.
#pragma once

#include "midge/kernels/variant_list.h"
