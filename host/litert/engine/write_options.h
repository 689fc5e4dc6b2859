#pragma once

#include "litert/engine/flat_writer.h"
#include "midge/model/option_tables.h"

namespace midge::litert {

// Writes a builtin operator's struct as its table in a file. It undoes OptionStructWriter.
void write_options(FlatWriter& out, size_t link, const OptionTable& table, const void* data);

}  // namespace midge::litert
