#include "targets/timing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace midge::host {
namespace {

// Modelled cycles for each instruction that check estimates. These two hold nine in ten of the
// benchmark models, with either engine.
constexpr Factors kCyclesPerEstimatedInstruction = {1.05, 1.5};
constexpr double kLeastInstructionsPerEstimated = 0.85;

// Two significant digits, and no exponent.
std::string rounded(double value, double (*direction)(double)) {
  if (value <= 0) return "0";
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(value)));
  const double scale = std::pow(10.0, decimals);
  return fmt::format("{:.{}f}", direction(value * scale) / scale, std::max(decimals, 0));
}

}  // namespace

std::string Milliseconds::text() const {
  const std::string least = rounded(low, std::floor);
  return high ? fmt::format("{} to {}", least, rounded(*high, std::ceil)) : "at least " + least;
}

Milliseconds estimate_time(const Timing& timing, double megahertz, const Effort& effort) {
  const auto instructions = static_cast<double>(effort.instructions);
  const double cycles_a_millisecond = 1000 * megahertz;
  const double fewest = instructions * (effort.is_counted ? 1 : kLeastInstructionsPerEstimated) /
                        timing.most_instructions_a_cycle;
  if (!timing.per_modelled_cycle) return {fewest / cycles_a_millisecond, std::nullopt};

  Factors modelled = {instructions * kCyclesPerEstimatedInstruction.low,
                      instructions * kCyclesPerEstimatedInstruction.high};
  if (effort.modelled_cycles) modelled.low = modelled.high = *effort.modelled_cycles;
  Milliseconds time;
  time.low = std::max(fewest, modelled.low * timing.per_modelled_cycle->low) / cycles_a_millisecond;
  if (!effort.is_least) {
    time.high = modelled.high * timing.per_modelled_cycle->high / cycles_a_millisecond;
  }
  return time;
}

}  // namespace midge::host
