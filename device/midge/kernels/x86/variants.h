// The kernels for x86-64.
#pragma once

#include "midge/kernels/variant_list.h"
