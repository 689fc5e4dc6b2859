#include "reports/inspect/graph_drawing.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace midge::host {
namespace {

struct Row {
  const char* kind;
  std::set<size_t> sources = {};  // The rows whose results it reads.
  size_t last_reader = 0;
  size_t lane = 0;
};

std::vector<Row> connect_rows(const Program& program) {
  std::vector<Row> rows;
  std::map<std::pair<int, int>, size_t> writers;  // By subgraph and tensor.
  const auto read = [&](int subgraph, const ProgramTensor& tensor) {
    const auto writer = writers.find({subgraph, tensor.index});
    if (writer == writers.end()) return;
    rows.back().sources.insert(writer->second);
    rows[writer->second].last_reader = rows.size() - 1;
  };
  // A layer follows those within it, so the last one is of the outermost graph.
  const int outermost = program.layers.empty() ? 0 : program.layers.back().position.subgraph;

  for (const ProgramTensor& input : program.inputs) {
    writers[{outermost, input.index}] = rows.size();
    rows.push_back({"input"});
  }
  for (const ProgramLayer& layer : program.layers) {
    rows.push_back({"tensor"});
    for (const ProgramTensor& input : layer.inputs) read(layer.position.subgraph, input);
    for (const ProgramTensor& output : layer.outputs) {
      writers[{layer.position.subgraph, output.index}] = rows.size() - 1;
    }
  }
  for (const ProgramTensor& output : program.outputs) {
    rows.push_back({"output"});
    read(outermost, output);
  }
  return rows;
}

// Returns the number of lanes.
size_t assign_lanes(std::vector<Row>& rows) {
  std::vector<size_t> busy_until;
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto is_free = [i](size_t until) { return until <= i; };
    rows[i].lane = std::find_if(busy_until.begin(), busy_until.end(), is_free) - busy_until.begin();
    busy_until.resize(std::max(busy_until.size(), rows[i].lane + 1));
    // A row that nothing reads keeps the next one clear, so that no line seems to leave it.
    busy_until[rows[i].lane] = rows[i].last_reader != 0 ? rows[i].last_reader : i + 2;
  }
  return busy_until.size();
}

}  // namespace

std::string draw_graph(const Program& program) {
  constexpr size_t kLaneWidth = 14;
  const auto x = [](const Row& row) { return row.lane * kLaneWidth + kLaneWidth / 2; };
  const auto y = [](size_t row) { return row * kGraphRowHeight + kGraphRowHeight / 2; };

  std::vector<Row> rows = connect_rows(program);
  const size_t lanes = assign_lanes(rows);
  std::string edges;
  std::string nodes;
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const size_t source : rows[i].sources) {
      edges +=
          fmt::format("<path class=\"edge\" d=\"M{0} {1}V{2}Q{0} {4} {3} {4}\"/>\n",
                      x(rows[source]), y(source), y(i) - kGraphRowHeight / 2, x(rows[i]), y(i));
    }
    nodes += fmt::format("<circle class=\"{}\" cx=\"{}\" cy=\"{}\" r=\"4\"/>\n", rows[i].kind,
                         x(rows[i]), y(i));
  }
  return fmt::format(
      "<svg id=\"graph\" width=\"{}\" height=\"{}\" role=\"img\" aria-label=\"The graph\">\n"
      "{}{}</svg>\n",
      lanes * kLaneWidth, rows.size() * kGraphRowHeight, edges, nodes);
}

}  // namespace midge::host
