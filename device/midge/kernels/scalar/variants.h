// The kernels for any chip, in plain C++.
#pragma once

#include "midge/kernels/variant_list.h"
