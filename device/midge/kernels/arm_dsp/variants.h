// The kernels for the Arm DSP extension (Cortex-M4, M7, M33).
#pragma once

#include "midge/kernels/variant_list.h"
