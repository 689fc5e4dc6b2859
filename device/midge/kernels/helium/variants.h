// The kernels for Helium (Cortex-M55).
#pragma once

#include "midge/kernels/variant_list.h"
