// Every run of steps that can be fused is a candidate, with the memory that it needs and the time
// that it costs. For a given limit, a shortest path through the candidates under it is the fastest
// way to cut up the program. Placing the buffers can need more than the limit, so several limits
// are tried, and each result is planned for real.
#include "compiler/fusion/search.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "compiler/fusion/pipeline.h"
#include "compiler/memory/lifetimes.h"
#include "compiler/memory/plan.h"

namespace midge::host {
namespace {

constexpr size_t kMostStages = 20;
constexpr int32_t kBands[] = {1, 2, 4};
constexpr size_t kLimitsTried = 8;
constexpr int64_t kNever = INT64_MAX / 2;

// The steps in [begin, end), fused in bands of `band` rows, or one step as it is if that is 0.
struct Piece {
  size_t begin;
  size_t end;
  int32_t band;
  int64_t bytes;
  int64_t bytes_apart;  // If its output does not overlap its input.
  int64_t extra_cycles;

  bool operator<(const Piece& other) const {
    return std::tie(begin, end, band) < std::tie(other.begin, other.end, other.band);
  }
};

using Cut = std::vector<Piece>;

class FusionSearch {
 public:
  FusionSearch(Program program, IsaSet isas)
      : program_(std::move(program)),
        isas_(isas),
        stages_(find_stages(program_)),
        uses_(program_),
        lifetimes_(find_lifetimes(program_)),
        best_(program_) {
    find_pieces();
  }

  Program run(int64_t enough) {
    const int64_t least = least_limit();
    std::set<int64_t> limits;
    for (const Piece& piece : pieces_) {
      for (const int64_t bytes : {piece.bytes, piece.bytes_apart}) {
        if (bytes >= least) limits.insert(bytes);
      }
    }
    enough_ = enough;
    // From the limit that was asked for downwards, in steps that widen.
    int64_t limit = enough - state_offsets(program_).back();
    for (int64_t step = 16; limit >= least && !is_enough(best_); step += limit / 64) {
      try_limit(limit);
      limit -= step;
    }
    auto next = limits.begin();
    for (size_t i = 0; i < kLimitsTried && next != limits.end() && !is_enough(best_); ++i) {
      try_limit(*next);
      next = limits.upper_bound(*next + *next / 50);
    }
    return std::move(best_);
  }

 private:
  bool is_enough(const Program& program) const { return program.arena_bytes <= enough_; }

  void find_pieces() {
    const size_t count = program_.steps.size();
    const std::vector<int64_t> needs = needs_by_moment(program_, lifetimes_);
    // ProgramStep i runs at moment i + 1.
    std::vector<int64_t> made(count + 3);
    std::vector<int64_t> freed(count + 3);
    for (const Buffer& buffer : lifetimes_) {
      if (!buffer.is_used()) continue;
      made[buffer.first] += planned_size(buffer.bytes);
      freed[buffer.last] += planned_size(buffer.bytes);
    }
    int64_t alive = 0;
    for (size_t begin = 0; begin < count; ++begin) {
      alive += made[begin] - freed[begin];
      pieces_.push_back({begin, begin + 1, 0, needs[begin + 1], alive + made[begin + 1], 0});
      if (stages_[begin]) find_pipelines_from(begin, alive);
    }
  }

  void find_pipelines_from(size_t begin, int64_t alive) {
    for (size_t end = begin + 2;
         end <= std::min(begin + kMostStages, stages_.size()) && stages_[end - 1]; ++end) {
      for (const int32_t band : kBands) {
        const std::optional<Pipeline> pipeline =
            make_pipeline(stages_, uses_, begin, end, band, isas_);
        if (!pipeline) return;
        pieces_.push_back(measure(*pipeline, {begin, end, band, 0, alive, pipeline->extra_cycles}));
      }
    }
  }

  Piece measure(const Pipeline& pipeline, Piece piece) const {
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
    piece.bytes_apart += planned_size(pipeline.workspace_bytes);
    for (const int output : born) piece.bytes_apart += planned_size(lifetimes_[output].bytes);
    int64_t shared = 0;
    const ProgramStep* steps = pipeline.steps.data();
    for (const int input : dying) {
      const Heir heir = best_heir(steps, steps + pipeline.steps.size(), input, born, lifetimes_);
      shared = std::max(shared, heir.shared_bytes);
    }
    piece.bytes = piece.bytes_apart - shared;
    return piece;
  }

  int64_t least_limit() const {
    std::vector<int64_t> peaks(program_.steps.size() + 1, kNever);
    peaks[0] = 0;
    for (const Piece& piece : pieces_)
      peaks[piece.end] = std::min(peaks[piece.end], std::max(peaks[piece.begin], piece.bytes));
    return peaks.back();
  }

  // A chain of overlaps drifts downwards and so can pass the limit. With `avoid_overlaps`, pieces
  // that only fit by overlapping are the last resort.
  Cut fastest_cut(int64_t limit, bool avoid_overlaps) const {
    constexpr int64_t kOverlapCost = int64_t{1} << 36;
    std::vector<int64_t> costs(program_.steps.size() + 1, kNever);
    std::vector<const Piece*> last(costs.size());
    costs[0] = 0;
    for (const Piece& piece : pieces_) {
      const int64_t cost = costs[piece.begin] + piece.extra_cycles +
                           (avoid_overlaps && piece.bytes_apart > limit ? kOverlapCost : 0);
      if (piece.bytes > limit || cost >= costs[piece.end]) continue;
      costs[piece.end] = cost;
      last[piece.end] = &piece;
    }
    Cut cut;
    for (size_t end = costs.size() - 1; end > 0; end = cut.back().begin) cut.push_back(*last[end]);
    std::reverse(cut.begin(), cut.end());
    return cut;
  }

  void try_limit(int64_t limit) {
    for (const bool avoid_overlaps : {false, true}) {
      const Cut cut = fastest_cut(limit, avoid_overlaps);
      if (is_enough(best_) || !tried_.insert(cut).second) continue;
      Program fused = apply(cut);
      plan_memory(fused);
      int64_t extra_cycles = 0;
      for (const Piece& piece : cut) extra_cycles += piece.extra_cycles;
      if (std::tie(fused.arena_bytes, extra_cycles) >=
          std::tie(best_.arena_bytes, best_extra_cycles_))
        continue;
      best_ = std::move(fused);
      best_extra_cycles_ = extra_cycles;
    }
  }

  Program apply(const Cut& cut) const {
    Program fused = program_;
    fused.steps.clear();
    int number = 0;
    for (const Piece& piece : cut) {
      if (piece.band == 0) {
        fused.steps.push_back(program_.steps[piece.begin]);
        continue;
      }
      Pipeline pipeline = *make_pipeline(stages_, uses_, piece.begin, piece.end, piece.band, isas_);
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

  Program program_;
  IsaSet isas_;
  std::vector<std::optional<Stage>> stages_;
  Uses uses_;
  std::vector<Buffer> lifetimes_;
  std::vector<Piece> pieces_;  // In the order of their beginnings.
  std::set<Cut> tried_;
  Program best_;
  int64_t best_extra_cycles_ = 0;
  int64_t enough_ = 0;
};

}  // namespace

Program fuse_to_fit(Program program, IsaSet isas, uint64_t enough) {
  if (program.arena_bytes <= enough) return program;
  return FusionSearch(std::move(program), isas).run(static_cast<int64_t>(enough));
}

}  // namespace midge::host
