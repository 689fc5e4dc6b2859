#include "midge/placement_report.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <set>

namespace midge::host {
namespace {

using Row = std::array<std::string, 5>;

// This library cannot use io/text.h or the command's tables: it needs only the standard library.

std::string counted(size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

// Never rounded to all or nothing.
std::string percent(double share) {
  if (share > 0 && share < 1) share = std::clamp(share, 0.001, 0.999);
  char text[16];
  std::snprintf(text, sizeof text, "%.1f%%", 100 * share);
  return text;
}

// A model's names and a plugin's words may hold anything.
std::string printable(std::string text) {
  const auto is_unsafe = [](unsigned char letter) { return letter < ' ' || letter > '~'; };
  std::replace_if(text.begin(), text.end(), is_unsafe, '?');
  return text;
}

std::string summary(const PlacementReport& report) {
  std::map<std::string, size_t> layers;
  std::map<std::string, std::set<std::pair<int, int>>> partitions;
  uint64_t cpu_macs = 0;
  bool hides_macs = false;
  for (const LayerPlacement& layer : report.layers) {
    ++layers[layer.accelerator];
    if (layer.partition >= 0)
      partitions[layer.accelerator].emplace(layer.subgraph, layer.partition);
    if (layer.accelerator.empty()) cpu_macs += layer.macs.value_or(0);
    hides_macs = hides_macs || !layer.macs;
  }
  std::string text;
  for (const auto& [name, count] : layers) {
    if (name.empty()) continue;
    text += printable(name) + " runs " + counted(count, "layer");
    if (partitions.count(name) != 0) text += " in " + counted(partitions[name].size(), "partition");
    text += ". ";
  }
  if (text.empty()) text = "Nothing is accelerated. ";
  text += "The CPU runs " + counted(layers[""], "layer");
  if (const std::optional<double> share = report.accelerated_share()) {
    text += ", with " + percent(1 - *share) + " of the MACs";
  } else if (hides_macs && layers[""] != 0) {
    text += ", with " + grouped(cpu_macs) + " MACs; compiled code hides its own";
  }
  return text + ".\n";
}

Row row_of(const LayerPlacement& layer, bool repeats_reason) {
  const std::string subgraph = layer.subgraph != 0 ? std::to_string(layer.subgraph) + ":" : "";
  std::string place = layer.accelerator.empty() ? "CPU" : printable(layer.accelerator);
  if (layer.partition >= 0) place += " #" + std::to_string(layer.partition);
  const std::string macs = !layer.macs ? "?" : *layer.macs != 0 ? grouped(*layer.macs) : "";
  return {subgraph + std::to_string(layer.index), printable(layer.operation), macs, place,
          repeats_reason ? "the same" : printable(layer.reason)};
}

std::string table(const std::vector<Row>& rows) {
  constexpr bool kIsNumber[] = {true, false, true, false, false};
  std::array<size_t, 5> widths = {};
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      text += "  " + (kIsNumber[i] ? padding + row[i] : row[i] + padding);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace

std::optional<double> PlacementReport::accelerated_share() const {
  uint64_t all = 0;
  uint64_t accelerated = 0;
  for (const LayerPlacement& layer : layers) {
    if (!layer.macs) return std::nullopt;
    all += *layer.macs;
    if (!layer.accelerator.empty()) accelerated += *layer.macs;
  }
  if (all == 0) return std::nullopt;
  return static_cast<double>(accelerated) / static_cast<double>(all);
}

std::string PlacementReport::text() const {
  std::vector<Row> rows = {{"layer", "operator", "MACs", "runs on", ""}};
  for (size_t i = 0; i < layers.size(); ++i) {
    const std::string& reason = layers[i].reason;
    if (!reason.empty()) rows[0].back() = "because";
    rows.push_back(row_of(layers[i], i > 0 && !reason.empty() && reason == layers[i - 1].reason));
  }
  return summary(*this) + table(rows);
}

}  // namespace midge::host
