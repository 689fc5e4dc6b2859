#pragma once

#include <string>

#include "program/program.h"

namespace midge::host {

constexpr int kGraphRowHeight = 24;

// An SVG element to stand beside a table, with a row for each input, each layer and each output, in
// that order. A result runs down a lane of its own until its last reader, so the drawing is only as
// wide as the graph is parallel. page.cpp styles its classes.
std::string draw_graph(const Program& program);

}  // namespace midge::host
