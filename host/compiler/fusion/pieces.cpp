// For a given limit, a shortest path through the pieces under it is the fastest cut.
#include "compiler/fusion/pieces.h"

#include <algorithm>
#include <set>

#include "compiler/memory/lifetimes.h"
#include "compiler/stream/refusal.h"

namespace midge::host {
namespace {

constexpr size_t kMostStages = 24;
// However the estimates err, a turn is never free.
constexpr int64_t kLeastExtraForATurn = 20;
// The bytes of a piece that no limit admits, since a streamed picture would be whole in it.
constexpr int64_t kForbidden = INT64_MAX / 2;

}  // namespace

Pieces::Pieces(Program program, IsaSet isas, const CostModel& costs)
    : program_(std::move(program)),
      isas_(isas),
      costs_(costs),
      stages_(find_stages(program_, isas)),
      uses_(program_),
      lifetimes_(find_lifetimes(program_)),
      instructions_{0} {
  const size_t count = program_.steps.size();
  const std::vector<int64_t> needs = needs_by_moment(program_, lifetimes_);
  // Step i runs at moment i + 1.
  std::vector<int64_t> made(count + 3);
  std::vector<int64_t> freed(count + 3);
  for (const Buffer& buffer : lifetimes_) {
    if (!buffer.is_used()) continue;
    made[buffer.first] += planned_size(buffer.bytes);
    freed[buffer.last] += planned_size(buffer.bytes);
  }
  alive_.push_back(made[0] - freed[0]);
  least_bytes_ = std::max(needs.front(), needs.back());
  for (size_t at = 0; at < count; ++at) {
    singles_.push_back({at, at + 1, {}, needs[at + 1], alive_[at] + made[at + 1], 0});
    alive_.push_back(alive_[at] + made[at + 1] - freed[at + 1]);
    instructions_.push_back(instructions_[at] + costs.instructions(program_.steps[at]));
    if (!stages_[at]) least_bytes_ = std::max(least_bytes_, singles_[at].bytes);
    most_bytes_ = std::max(most_bytes_, singles_[at].bytes_apart);
    if (takes_rows(program_.steps[at])) {
      stream_begin_ = at;
      singles_[at].bytes = singles_[at].bytes_apart = kForbidden;
    }
    if (program_.stream && reads_any(program_.steps[at], program_.stream->pictures))
      stream_end_ = at + 1;
  }
}

Cut Pieces::fastest_streaming_cut() {
  for (const bool may_reorder_sums : {false, true}) {
    std::optional<Cut> cut = fastest_cut({kForbidden - 1, kForbidden, false, may_reorder_sums});
    if (cut) return std::move(*cut);
  }
  size_t at = stream_begin_ + 1;
  while (at + 1 < stream_end_ && stages_[at] && find_members(stages_, uses_, stream_begin_, at + 1))
    ++at;
  if (at - stream_begin_ < kMostStages) throw needs_whole_input(program_, program_.steps[at]);
  throw cannot_stream(program_.stream->input,
                      title_of_step(program_, program_.steps[stream_end_ - 1]) +
                          " reads it again after more layers than can be fused");
}

std::optional<Cut> Pieces::fastest_cut(const CutLimits& limits) {
  struct Route {
    int64_t overlaps = 0;
    int64_t extra_instructions = 0;
    const Piece* last = nullptr;
  };
  std::vector<Route> routes(singles_.size() + 1);
  for (size_t begin = 0; begin < singles_.size(); ++begin) {
    if (begin > 0 && routes[begin].last == nullptr) continue;
    CutLimits rest = limits;
    rest.extra_instructions -= routes[begin].extra_instructions;
    std::vector<const Piece*> pieces = pipelines_from(begin, rest);
    pieces.push_back(&singles_[begin]);
    for (const Piece* piece : pieces) {
      if (piece->bytes > limits.bytes || piece->extra_instructions > rest.extra_instructions)
        continue;
      const bool counts = limits.avoids_overlaps && piece->bytes_apart > limits.bytes;
      const Route route = {routes[begin].overlaps + (counts ? 1 : 0),
                           routes[begin].extra_instructions + piece->extra_instructions, piece};
      Route& best = routes[piece->end];
      if (best.last == nullptr || std::tie(route.overlaps, route.extra_instructions) <
                                      std::tie(best.overlaps, best.extra_instructions)) {
        best = route;
      }
    }
  }
  if (routes.back().last == nullptr) return std::nullopt;
  Cut cut;
  for (size_t end = singles_.size(); end > 0; end = cut.back().begin)
    cut.push_back(*routes[end].last);
  std::reverse(cut.begin(), cut.end());
  return cut;
}

bool Pieces::is_too_large(size_t step, const CutLimits& limits) const {
  const Piece& single = singles_[step];
  return (limits.avoids_overlaps ? single.bytes_apart : single.bytes) > limits.bytes;
}

// A pipeline is only of use around a step that is too large. It takes in others at its ends only
// if that leaves less to hold there.
std::vector<const Piece*> Pieces::pipelines_from(size_t begin, const CutLimits& limits) {
  std::vector<const Piece*> found;
  if (!is_too_large(begin, limits) && alive_[begin] >= alive_[begin + 1]) return found;
  bool is_needed = false;
  ByBanding<const Piece*> shorter = {};
  for (size_t last = begin; last < std::min(begin + kMostStages, stages_.size()); ++last) {
    if (!stages_[last] || (stages_[last]->reorders_sums && !limits.may_reorder_sums)) break;
    if (last == stream_begin_ && last != begin) break;
    if (begin == stream_begin_ && last + 1 < stream_end_) continue;
    is_needed = is_needed || begin == stream_begin_ || is_too_large(last, limits);
    // A stream's pipeline may end anywhere after that, since it is not there by choice.
    const bool ends_well =
        begin == stream_begin_ || is_too_large(last, limits) || alive_[last + 1] < alive_[last];
    if (is_needed && ends_well && alive_[last + 1] <= limits.bytes)
      add_bandings(begin, last + 1, limits, shorter, found);
  }
  return found;
}

// Null if the steps cannot be fused, or if there is no allowance left to find out.
Pieces::Range* Pieces::range_of(size_t begin, size_t end) {
  auto known = ranges_.find({begin, end});
  if (known == ranges_.end()) {
    if (turns_tried_ > turns_allowed_) return nullptr;
    turns_tried_ += static_cast<int64_t>(end - begin);
    known = ranges_.emplace(std::pair(begin, end), Range()).first;
    known->second.members = find_members(stages_, uses_, begin, end);
  }
  return known->second.members ? &known->second : nullptr;
}

// From the largest bands down, until they fit or cost too much. A kernel's tiles can make a band
// dearer than a smaller one, so each is given the benefit of one more try. `shorter` has the last
// pipelines from the same beginning, and a longer one needs no less than those.
void Pieces::add_bandings(size_t begin, size_t end, const CutLimits& limits,
                          ByBanding<const Piece*>& shorter, std::vector<const Piece*>& found) {
  Range* range = range_of(begin, end);
  if (range == nullptr) return;
  const int64_t room = limits.bytes - std::max(alive_[begin], alive_[end]);
  int tries_left = 0;
  for (size_t i = 0; i < shorter.size(); ++i) {
    const Banding banding = {kBandRows[i % kBandRows.size()], i >= kBandRows.size()};
    if (banding.rows == kBandRows[0]) tries_left = 2;
    if (tries_left == 0) continue;
    if (shorter[i] != nullptr && shorter[i]->extra_instructions > limits.extra_instructions) {
      --tries_left;
      continue;
    }
    if (shorter[i] != nullptr && shorter[i]->workspace_bytes > room) continue;
    std::optional<Piece>& piece = range->tried[i];
    if (!piece) {
      if (turns_tried_ > turns_allowed_) continue;
      const Timetable timetable = make_timetable(*range->members, banding);
      turns_tried_ += static_cast<int64_t>(timetable.turns.size());
      piece = Piece{begin, end, banding, 0, 0, 0};
      measure(make_pipeline(*range->members, timetable, isas_), *piece);
      if (holds_a_picture_whole(*range->members, timetable))
        piece->bytes = piece->bytes_apart = kForbidden;
    }
    found.push_back(shorter[i] = &*piece);
    const int64_t bytes = limits.avoids_overlaps ? piece->bytes_apart : piece->bytes;
    if (bytes <= limits.bytes || piece->extra_instructions > limits.extra_instructions)
      --tries_left;
  }
}

bool Pieces::holds_a_picture_whole(const std::vector<Member>& members,
                                   const Timetable& timetable) const {
  if (!program_.stream) return false;
  const std::vector<int>& pictures = program_.stream->pictures;
  for (size_t i = 0; i < members.size(); ++i) {
    if (std::count(pictures.begin(), pictures.end(), members[i].stage().result().id) == 0) continue;
    if (!members[i].is_line || timetable.capacities[i] >= members[i].rows()) return true;
  }
  return false;
}

void Pieces::measure(const Pipeline& pipeline, Piece& piece) const {
  std::set<int> dying;
  std::set<int> born;
  for (size_t at = piece.begin; at < piece.end; ++at) {
    for (const ProgramMemory& memory : program_.steps[at].operands) {
      if (!memory.is_buffer() || pipeline.inner.count(memory.id) != 0) continue;
      const Buffer& buffer = lifetimes_[memory.id];
      const bool is_older = static_cast<size_t>(buffer.first) <= piece.begin;
      if (is_older && static_cast<size_t>(buffer.last) <= piece.end) dying.insert(memory.id);
      if (!is_older && static_cast<size_t>(buffer.last) > piece.end) born.insert(memory.id);
    }
  }
  piece.workspace_bytes = planned_size(pipeline.workspace_bytes);
  piece.bytes_apart = alive_[piece.begin] + piece.workspace_bytes;
  for (const int output : born) piece.bytes_apart += planned_size(lifetimes_[output].bytes);
  int64_t shared = 0;
  const ProgramStep* steps = pipeline.steps.data();
  for (const int input : dying) {
    const Heir heir = best_heir(steps, steps + pipeline.steps.size(), input, born, lifetimes_);
    shared = std::max(shared, heir.shared_bytes);
  }
  piece.bytes = piece.bytes_apart - shared;

  int64_t extra = instructions_[piece.begin] - instructions_[piece.end];
  for (const ProgramStep& step : pipeline.steps) extra += costs_.instructions(step);
  piece.extra_instructions =
      std::max(extra, kLeastExtraForATurn * static_cast<int64_t>(pipeline.steps.size()));
}

Program Pieces::apply(const Cut& cut) const {
  Program fused = program_;
  fused.steps.clear();
  int number = 0;
  for (const Piece& piece : cut) {
    if (!piece.is_fused()) {
      fused.steps.push_back(program_.steps[piece.begin]);
      continue;
    }
    const std::vector<Member>& members = *ranges_.at({piece.begin, piece.end}).members;
    Pipeline pipeline = make_pipeline(members, make_timetable(members, piece.banding), isas_);
    const int workspace = fused.add_buffer(pipeline.workspace_bytes).id;
    for (const auto& [id, inner] : pipeline.inner)
      fused.buffers[id] = {inner.bytes, 0, workspace, inner.offset};
    ++number;
    for (ProgramStep& step : pipeline.steps) {
      step.pipeline = number;
      fused.steps.push_back(std::move(step));
    }
  }
  return fused;
}

}  // namespace midge::host
