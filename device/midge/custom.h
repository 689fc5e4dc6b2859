// For writing your own operators, in C++17: see docs/adding-an-operator.md.
#pragma once

#include "midge/kernels/core/kernel.h"
#include "midge/loader/node.h"
#include "midge/model/flex_attributes.h"
#include "midge/model/flexbuffer.h"
#include "midge/types/operator.h"
