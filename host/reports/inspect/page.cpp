#include "reports/inspect/page.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "formats/generated_file.h"
#include "reports/html.h"
#include "reports/inspect/arena_drawing.h"
#include "reports/inspect/graph_drawing.h"
#include "reports/layers.h"

namespace midge::host {
namespace {

constexpr const char* kStyle = R"(
dl { display: flex; flex-wrap: wrap; gap: 8px 48px }
dt { color: var(--dim) }
dd { margin: 0; font-size: 22px }
.input { --colour: #1f9d6b } .output { --colour: #a259d9 }
.tensor { --colour: #3b82d6 } .scratch { --colour: #e0a020 }
.key::before { content: "\25a0\a0"; color: var(--colour); margin-left: 8px }
.grid { stroke: var(--faint) }
#map { overflow-x: auto }
#arena { min-width: 760px }
#arena rect { fill: var(--colour); fill-opacity: .45; stroke: var(--colour); stroke-width: .5 }
#arena rect:hover { fill-opacity: .9 }
#arena rect.peak { fill: none; stroke: var(--peak); stroke-width: 1.5; pointer-events: none }
#arena text.peak { fill: var(--peak); font-weight: 600 }
#layers { display: flex; align-items: flex-start; gap: 4px; overflow-x: auto }
#graph { flex: none; margin-top: var(--row) }
circle { fill: var(--colour) }
.edge { fill: none; stroke: var(--dim); stroke-width: 1.5 }
table { flex: 1; border-spacing: 0; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { height: var(--row); padding: 0 8px; line-height: 1; white-space: nowrap; text-align: left;
  max-width: 330px; overflow: hidden; text-overflow: ellipsis; box-shadow: inset 0 -1px var(--faint) }
tr:hover { background: var(--faint) }
tr.idle { color: var(--dim) }
tr.peak { color: var(--peak); font-weight: 600 }
.number { text-align: right }
.bar { min-width: 90px; background: linear-gradient(#3b82d655 0 0) 0 / var(--share) 70% no-repeat }
)";

constexpr const char* kPage = R"({head}<body style="--row: {row}px">
<h1>{title}</h1>
<p>As {engine} runs it on {target}.</p>
<dl>
<div><dt>Layers<dd>{layers}</div>
<div><dt>Multiply-accumulates (MACs)<dd>{macs}</div>
<div><dt>Model<dd>{model_bytes} bytes</div>
<div><dt>Arena<dd>{arena_bytes} bytes</div>
</dl>
<h2>Arena</h2>
<p>Layers run from left to right, and addresses upwards. Where two blocks overlap, a layer writes over
input that it has finished with. Point at a block for its name.
<p>These buffers span {buffer_bytes} bytes. The other {other_bytes} hold {others}.
<span class="key input">input</span> <span class="key tensor">tensor</span>
<span class="key scratch">scratch</span> <span class="key output">output</span></p>
<div id="map">{arena}</div>
<h2>Layers</h2>
<p>Grey layers do no work at run time. Point at a layer for its tensors.</p>
<div id="layers">
{graph}<table>
<tr><th class="number">Layer<th>Operator<th>Output<th>Weights<th class="number">MACs
<th class="number">Constant bytes<th class="number">Live bytes<th>Kernel</tr>
{rows}</table>
</div>
)";

std::string tensor_line(const ProgramTensor& tensor) {
  return html_text(
      fmt::format("{}: {} {}", tensor.name, type_and_shape(tensor), quantisation_text(tensor)));
}

std::string endpoint_rows(const char* role, const std::vector<ProgramTensor>& tensors) {
  std::string rows;
  for (size_t i = 0; i < tensors.size(); ++i) {
    const std::string quantisation = quantisation_text(tensors[i]);
    rows += fmt::format("<tr><td><td><b>{} {}</b><td>{}<td colspan=\"5\">{}{}{}</tr>\n", role, i,
                        type_and_shape(tensors[i]), quantisation, quantisation.empty() ? "" : ", ",
                        html_text('"' + tensors[i].name + '"'));
  }
  return rows;
}

std::string tooltip(const ProgramLayer& layer) {
  std::vector<std::string> lines;
  for (const ProgramTensor& input : layer.inputs) {
    if (input.index >= 0) lines.push_back("Reads " + tensor_line(input));
  }
  for (const ProgramTensor& output : layer.outputs)
    lines.push_back("Writes " + tensor_line(output));
  return fmt::to_string(fmt::join(lines, "&#10;"));
}

std::string bar_cell(uint64_t value, uint64_t most) {
  if (value == 0) return "<td>";
  return fmt::format(R"(<td class="number bar" style="--share: {:.1f}%">{})", 100.0 * value / most,
                     grouped(value));
}

std::string layer_rows(const Program& program, const Moment& peak) {
  const std::vector<ProgramLayer> layers = summarize_layers(program);
  uint64_t most_macs = 0;
  uint64_t most_constant_bytes = 0;
  for (const ProgramLayer& layer : layers) {
    most_macs = std::max<uint64_t>(most_macs, layer.macs);
    most_constant_bytes = std::max(most_constant_bytes, layer.constant_bytes());
  }
  std::string rows;
  for (size_t i = 0; i < layers.size(); ++i) {
    const ProgramLayer& layer = layers[i];
    rows += fmt::format(
        R"(<tr class="layer{}{}" title="{}"><td class="number">{}<td>{}<td>{}<td>{}{}{}{}<td>{})"
        "</tr>\n",
        layer.kernels.empty() ? " idle" : "", &program.layers[i] == peak.layer ? " peak" : "",
        tooltip(layer), layer_number(layer.position), html_text(layer.name),
        layer.outputs.empty() ? "" : type_and_shape(layer.outputs[0]), weights_text(layer),
        bar_cell(layer.macs, most_macs), bar_cell(layer.constant_bytes(), most_constant_bytes),
        bar_cell(layer.live_bytes, peak.live_bytes),
        html_text(fmt::to_string(fmt::join(layer.kernels, " + "))));
  }
  return rows;
}

}  // namespace

std::string model_page(const Program& program, const std::string& title, const std::string& target,
                       size_t model_bytes, Purpose purpose) {
  const bool is_compiled = purpose == Purpose::kCompiler;
  const ArenaMap map = map_arena(program);
  const std::string rows = endpoint_rows("Input", program.inputs) +
                           layer_rows(program, map.moments[map.peak]) +
                           endpoint_rows("Output", program.outputs);
  return fmt::format(kPage, fmt::arg("title", html_text(title)),
                     fmt::arg("head", page_head(mark_of(Maker::kInspect), title, kStyle)),
                     fmt::arg("row", kGraphRowHeight), fmt::arg("target", target),
                     fmt::arg("layers", grouped(program.layers.size())),
                     fmt::arg("macs", grouped(total_macs(program))),
                     fmt::arg("model_bytes", grouped(model_bytes)),
                     fmt::arg("arena_bytes", grouped(program.arena_bytes)),
                     fmt::arg("buffer_bytes", grouped(map.buffer_bytes)),
                     fmt::arg("other_bytes", grouped(program.arena_bytes - map.buffer_bytes)),
                     fmt::arg("arena", draw_arena(map)), fmt::arg("graph", draw_graph(program)),
                     fmt::arg("rows", rows),
                     fmt::arg("engine", is_compiled ? "compiled code" : "midge's interpreter"),
                     fmt::arg("others", is_compiled ? "state" : "steps, tables and state"));
}

}  // namespace midge::host
