// The last stages ask for their next band, and each stage first asks the ones before it for the
// rows that this needs. Playing that through gives the order of turns, and so the fewest rows that
// each line buffer has to hold.
#include "compiler/fusion/pipeline.h"

#include <algorithm>
#include <set>

#include "compiler/fusion/workspace.h"
#include "midge/kernels/fusion/row_pipeline.h"

namespace midge::host {
namespace {

constexpr int64_t kCyclesPerTurn = 250;
// For each stage. A turn takes memory here and flash there, and a model may claim any number of
// rows.
constexpr int32_t kMostTurns = 1024;
constexpr int kNoStage = -1;

class PipelineBuilder {
 public:
  PipelineBuilder(const std::vector<std::optional<Stage>>& stages, size_t begin, size_t end,
                  int32_t band) {
    for (size_t at = begin; at < end; ++at) {
      Member member;
      member.stage = &*stages[at];
      member.band =
          std::max({band, member.stage->least_band, divide_up(member.rows(), kMostTurns)});
      members_.push_back(member);
    }
  }

  // Finds which stage feeds which, and whose outputs can be line buffers.
  bool connect(const Uses& uses, size_t end) {
    std::set<int> touched;
    std::map<int, int> makers;
    for (int index = 0; index < static_cast<int>(members_.size()); ++index) {
      Member& member = members_[index];
      if (!connect_inputs(index, makers, touched)) return false;
      const ProgramMemory& output = member.result();
      if (!output.is_buffer() || !touched.insert(output.id).second) return false;
      makers[output.id] = index;
      member.is_line = !member.stage->finish && uses.producer(output) && !uses.is_output(output) &&
                       !uses.readers(output).empty() && uses.readers(output).back() < end;
    }
    return true;
  }

  Pipeline build(IsaSet isas) {
    for (int index = slowest_end(); index != kNoStage; index = slowest_end()) take_turn(index);
    for (const Turn& turn : turns_) add_steps(turn);
    keep_kernels_that_accept_every_band(isas);
    for (const Member& member : members_) pipeline_.extra_cycles += member.stage->extra_cycles;
    pipeline_.extra_cycles += kCyclesPerTurn * static_cast<int64_t>(pipeline_.steps.size());
    workspace_.lay_out(pipeline_);
    return std::move(pipeline_);
  }

 private:
  struct Member {
    const Stage* stage = nullptr;
    int32_t band = 1;
    std::vector<int> feeders;  // For each streamed input, the stage that makes it.
    std::vector<int> readers;
    bool is_line = false;
    int32_t done = 0;
    int32_t capacity = 0;   // Of its line buffer, in rows.
    int32_t first_row = 0;  // The row at the start of its line buffer.

    int32_t rows() const { return stage->y.output; }
    Rows next() const { return {done, std::min(done + band, rows())}; }
    const ProgramMemory& result() const {
      const ProgramStep& last = stage->finish ? *stage->finish : stage->step;
      return last.operands[first_output(last)];
    }
  };
  struct Turn {
    int member;
    Rows rows;
    int32_t first_needed;  // The first of its earlier rows that a reader still needs.
  };

  bool connect_inputs(int index, const std::map<int, int>& makers, std::set<int>& touched) {
    Member& member = members_[index];
    const Stage& stage = *member.stage;
    for (size_t i = 0; i < first_output(stage.step); ++i) {
      const ProgramMemory& input = stage.step.operands[i];
      const bool is_streamed = std::count(stage.streamed.begin(), stage.streamed.end(), i) != 0;
      if (is_streamed && !input.is_buffer()) return false;
      const auto maker = input.is_buffer() ? makers.find(input.id) : makers.end();
      if (input.is_buffer()) touched.insert(input.id);
      if (is_streamed) member.feeders.push_back(maker == makers.end() ? kNoStage : maker->second);
      if (maker == makers.end()) continue;
      Member& feeder = members_[maker->second];
      if (!is_streamed || feeder.stage->finish || !(feeder.result() == input) ||
          feeder.rows() != stage.y.input)
        return false;
      feeder.readers.push_back(index);
    }
    if (!stage.finish) return true;
    const auto is_made_here = [&](const ProgramMemory& memory) {
      return memory.is_buffer() && makers.count(memory.id) != 0;
    };
    return std::none_of(stage.finish->operands.begin(), stage.finish->operands.end(), is_made_here);
  }

  // Of the stages whose output is needed whole, the one that has got least far.
  int slowest_end() const {
    int slowest = kNoStage;
    for (int index = static_cast<int>(members_.size()); index-- > 0;) {
      const Member& member = members_[index];
      if (member.is_line || member.done == member.rows()) continue;
      if (slowest == kNoStage || int64_t{member.done} * members_[slowest].rows() <
                                     int64_t{members_[slowest].done} * member.rows()) {
        slowest = index;
      }
    }
    return slowest;
  }

  void take_turn(int index) {
    Member& member = members_[index];
    const Rows rows = member.next();
    const int32_t needed = input_rows(member.stage->y, rows).end;
    // The latest feeder goes first: it is likely to draw on the earlier ones anyway.
    std::vector<int> feeders = member.feeders;
    std::sort(feeders.rbegin(), feeders.rend());
    for (const int feeder : feeders) {
      while (feeder != kNoStage && members_[feeder].done < needed) take_turn(feeder);
    }
    int32_t first_needed = rows.begin;
    for (const int reader : member.readers) {
      const Member& other = members_[reader];
      if (other.done < other.rows())
        first_needed = std::min(first_needed, input_rows(other.stage->y, other.next()).begin);
    }
    member.capacity = std::max(member.capacity, rows.end - first_needed);
    member.done = rows.end;
    turns_.push_back({index, rows, first_needed});
  }

  // Some rows of a tensor of `total` rows, which `maker` may hold in a line buffer.
  ProgramMemory rows_of(ProgramMemory tensor, int32_t total, Rows rows, int maker) const {
    const uint32_t row_bytes = tensor.bytes / total;
    const int32_t first_row = maker != kNoStage ? members_[maker].first_row : 0;
    tensor.offset += (rows.begin - first_row) * row_bytes;
    tensor.bytes = rows.count() * row_bytes;
    return tensor;
  }

  void add(ProgramStep step, int stage) {
    step.stage = stage;
    pipeline_.steps.push_back(std::move(step));
  }

  void make_room(const Turn& turn) {
    Member& member = members_[turn.member];
    const Rows kept = {turn.first_needed, turn.rows.begin};
    if (kept.count() > 0 && turn.rows.end - member.first_row <= member.capacity) return;
    const ProgramMemory from = rows_of(member.result(), member.rows(), kept, turn.member);
    member.first_row = kept.begin;
    if (kept.count() == 0) return;
    const std::vector<ProgramMemory> operands = {
        from, rows_of(member.result(), member.rows(), kept, turn.member)};
    const auto bytes = static_cast<int32_t>(from.bytes);
    const Layer layer = member.stage->step.layer;
    const bool in_words = member.result().bytes / member.rows() % 4 == 0;
    add(in_words ? ProgramStep::of<ShiftRows<uint32_t>>({bytes / 4}, operands, layer)
                 : ProgramStep::of<ShiftRows<uint8_t>>({bytes}, operands, layer),
        static_cast<int>(members_.size()) + turn.member);
    pipeline_.extra_cycles += in_words ? bytes : 3 * bytes;
  }

  void add_steps(const Turn& turn) {
    const Member& member = members_[turn.member];
    const Stage& stage = *member.stage;
    if (member.is_line) make_room(turn);
    const size_t now = pipeline_.steps.size();
    ProgramStep step = stage.step;
    stage.narrow(step, turn.rows);
    for (size_t i = 0; i < stage.streamed.size(); ++i) {
      ProgramMemory& input = step.operands[stage.streamed[i]];
      const int feeder = member.feeders[i];
      input = rows_of(input, stage.y.input, input_rows(stage.y, turn.rows), feeder);
      if (feeder != kNoStage && members_[feeder].is_line) workspace_.hold(input.id, 0, now, true);
    }

    const size_t output_index = first_output(step);
    ProgramMemory& output = step.operands[output_index];
    if (stage.finish) {
      workspace_.hold(output.id, output.bytes, now, turn.rows.begin > 0);
    } else {
      const uint32_t line_bytes = output.bytes / member.rows() * member.capacity;
      if (member.is_line)
        workspace_.hold(output.id, line_bytes, now, turn.first_needed < turn.rows.begin);
      output = rows_of(output, member.rows(), turn.rows, turn.member);
    }
    for (size_t i = output_index + 1; i < step.operands.size(); ++i) {
      const ProgramMemory& scratch = step.operands[i];
      if (scratch.is_buffer()) workspace_.hold(scratch.id, scratch.bytes, now, false);
    }
    add(std::move(step), turn.member);

    if (!stage.finish || turn.rows.end < member.rows()) return;
    workspace_.hold(stage.finish->operands[0].id, 0, now + 1, true);
    add(*stage.finish, 2 * static_cast<int>(members_.size()) + turn.member);
  }

  void keep_kernels_that_accept_every_band(IsaSet isas) {
    std::set<int> refused;
    for (const ProgramStep& step : pipeline_.steps) {
      if (step.tune != nullptr && &step.tune(isas, step.raw_params()) != step.kernel)
        refused.insert(step.stage);
    }
    for (ProgramStep& step : pipeline_.steps) {
      if (refused.count(step.stage) != 0) step.kernel = step.portable->kernel;
    }
  }

  std::vector<Member> members_;
  std::vector<Turn> turns_;
  Workspace workspace_;
  Pipeline pipeline_;
};

}  // namespace

std::optional<Pipeline> make_pipeline(const std::vector<std::optional<Stage>>& stages,
                                      const Uses& uses, size_t begin, size_t end, int32_t band,
                                      IsaSet isas) {
  PipelineBuilder builder(stages, begin, end, band);
  if (!builder.connect(uses, end)) return std::nullopt;
  return builder.build(isas);
}

}  // namespace midge::host
