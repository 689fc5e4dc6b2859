// midge::Span by itself, for a header that only declares where a model's bytes are.
#pragma once

#include "midge/types/span.h"
