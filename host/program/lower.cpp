#include "program/lower.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <tuple>

#include "load/arena.h"
#include "load/macs.h"
#include "midge/kernels/control/control_flow.h"
#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/loader/node.h"
#include "program/planning_operators.h"

namespace midge::host {
namespace {

// Doubling lets float16 weights be widened once, and keeps smaller ones compressed in flash.
constexpr uint32_t kCompilerFoldGrowth = 2;

// Builds a Program from what one load reports.
class Recorder final : public LoadListener {
 public:
  explicit Recorder(const LoadedModel& loaded) : loaded_(loaded) {}

  void on_step(Ref step, const Memory* operands) override {
    const int count = loaded_.addresses.at<Step>(step)->kernel->operand_count;
    operands_[step.offset()].assign(operands, operands + count);
  }

  void on_tunable(Ref step, Tune tune) override { tunes_[step.offset()] = tune; }

  void on_layer(Position position, const Node& node) override {
    if (loaded_.first_entry) return;  // The selected signature is complete.
    ProgramLayer layer = describe_layer({position.subgraph, position.layer}, node);
    layer.macs = count_macs(node, layer.name);
    program_.layers.push_back(std::move(layer));
  }

  void on_plan(const BufferList& buffers) override {
    buffers_ = &buffers;
    for (Ref at = loaded_.first_state; at; at = loaded_.addresses.at<StateHeader>(at)->next) {
      state_headers_.emplace(at.offset(), -1);
    }
    const Entry& entry = *loaded_.addresses.at<Entry>(loaded_.first_entry);
    for (int i = 0; i < entry.input_count + entry.output_count; ++i) {
      (i < entry.input_count ? program_.inputs : program_.outputs).push_back(endpoint(entry, i));
    }
    for (Ref at = entry.first_step; at; at = loaded_.addresses.at<Step>(at)->next) add_step(at);
  }

  // Some tables are only filled once the load is over, as late_table.h explains. They lie one after
  // another, and the last is taken to reach the arena's end.
  void add_late_tables() {
    std::map<uint32_t, ProgramMemory*, std::greater<>> tables;
    Ref at = loaded_.addresses.at<Entry>(loaded_.first_entry)->first_step;
    for (ProgramStep& step : program_.steps) {
      Step& loaded = *loaded_.addresses.at<Step>(at);
      for (size_t i = 0; i < step.operands.size(); ++i) {
        const Ref ref = loaded.operands()[i];
        if (ref && step.operands[i].is_absent()) tables[ref.offset()] = &step.operands[i];
      }
      at = loaded.next;
    }
    uint32_t end = loaded_.arena_bytes;
    for (const auto& [offset, operand] : tables) {
      *operand = in_constant({Ref(Region::kTable, offset), end - offset});
      end = offset;
    }
  }

  Program take() { return std::move(program_); }

 private:
  ProgramTensor endpoint(const Entry& entry, int index) {
    const Endpoint& point = loaded_.addresses.at<Endpoint>(entry.endpoints)[index];
    std::vector<int32_t> shape(point.record.rank);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      shape[axis] = load_unaligned<int32_t>(loaded_.addresses.at<void>(point.record.shape), axis);
    }
    const StoredTensor stored = Model(loaded_.file).subgraph(entry.subgraph).tensor(point.tensor);
    ProgramTensor tensor = describe_tensor(stored, point.tensor, std::move(shape));
    tensor.is_bounded = point.record.bound != Bound::kExact;
    tensor.row_axis = row_axis_of(point.record.bound);
    tensor.memory = translate({point.record.data, tensor.bytes});
    return tensor;
  }

  void add_step(Ref at) {
    Step& loaded = *loaded_.addresses.at<Step>(at);
    std::vector<ProgramMemory> operands;
    for (const Memory& memory : operands_[at.offset()]) operands.push_back(translate(memory));
    const Layer layer = {static_cast<int>(loaded.subgraph), static_cast<int>(loaded.layer)};
    ProgramStep step(*loaded.kernel, loaded.params(), std::move(operands), layer);
    step.tune = tunes_[at.offset()];
    if (step.is<Label>()) step.label = label_at(at.offset());
    if (step.is<Jump>()) step.label = label_at(step.params<Jump::Params>().target);
    program_.steps.push_back(std::move(step));
  }

  int label_at(uint32_t offset) {
    return labels_.emplace(offset, static_cast<int>(labels_.size()) + 1).first->second;
  }

  ProgramMemory translate(Memory memory) {
    if (!memory.ref) return {};
    if (memory.is_buffer()) return in_buffer(memory);
    return memory.is_constant() ? in_constant(memory) : in_state(memory);
  }

  ProgramMemory in_buffer(Memory memory) {
    const Place place = buffers_->place_of(memory);
    const auto [known, is_new] = buffer_ids_.emplace(place.buffer, program_.buffers.size());
    if (is_new) {
      const Ref whole(Region::kBuffer, place.buffer);
      program_.buffers.push_back(
          {buffers_->bytes_of(place.buffer), buffers_->resolve(whole).offset()});
    }
    return {Storage::kBuffer, known->second, place.offset, memory.bytes};
  }

  ProgramMemory in_constant(Memory memory) {
    const auto key = std::make_tuple(memory.ref.region(), memory.ref.offset(), memory.bytes);
    const auto [known, is_new] = constant_ids_.emplace(key, program_.constants.size());
    if (is_new) {
      const auto* bytes = loaded_.addresses.at<const uint8_t>(memory.ref);
      program_.add_constant(bytes, memory.bytes);
    }
    return {Storage::kConstant, known->second, 0, memory.bytes};
  }

  ProgramMemory in_state(Memory memory) {
    auto& [offset, id] = *std::prev(state_headers_.lower_bound(memory.ref.offset()));
    if (id < 0) {
      const auto& header = *loaded_.addresses.at<StateHeader>(Ref(Region::kState, offset));
      id = static_cast<int>(program_.states.size());
      program_.states.push_back({header.bytes, header.pattern, header.owner == kRandomOwner});
    }
    const auto within = static_cast<uint32_t>(memory.ref.offset() - offset - sizeof(StateHeader));
    return {Storage::kState, id, within, memory.bytes};
  }

  const LoadedModel& loaded_;
  const BufferList* buffers_ = nullptr;
  Program program_;
  std::map<uint32_t, std::vector<Memory>> operands_;
  std::map<uint32_t, Tune> tunes_;
  std::map<uint32_t, int> labels_;
  std::map<uint32_t, int> state_headers_;
  std::map<int32_t, int> buffer_ids_;
  std::map<std::tuple<Region, uint32_t, uint32_t>, int> constant_ids_;
};

// The second region is the arena itself. All of it but the buffers counts as what lasts.
void add_regions(Program& program, uint32_t fast_bytes, size_t fast_limit) {
  uint32_t end = fast_bytes;
  for (const ProgramBuffer& buffer : program.buffers)
    end = std::max(end, buffer.offset + round_up(buffer.bytes, kBufferAlignment));
  program.arena_bytes += fast_bytes;
  program.regions = {{"fast", fast_limit, 0, fast_bytes},
                     {"arena", kMaxBytes, fast_bytes, end - fast_bytes, program.arena_bytes - end}};
}

}  // namespace

Program lower(Bytes model, IsaSet isas, const Options& options, Purpose purpose) {
  // A copy from the heap is aligned as `alignas(16)` makes it on the target.
  const std::vector<uint8_t> aligned(model.begin(), model.end());
  const Bytes bytes(aligned.data(), aligned.size());
  const File file = file_of(bytes);
  const bool has_subgraphs = Model(file).subgraph_count() > 1;
  LoadedModel loaded;
  Program program;
  Arena memory;
  memory.load(bytes, loaded, [&](Span<uint8_t> arena) {
    LoadRequest request = make_request(bytes, planning_operators(purpose), arena, options, isas);
    // Steps of subgraphs can multiply the operators past their limit. A load that records nothing
    // finds that out in little memory.
    if (has_subgraphs) {
      const Status status = load_model(request, loaded);
      if (loaded.error.problem == Problem::kLimit) return status;
    }
    Recorder recorder(loaded);
    request.listener = &recorder;
    if (purpose == Purpose::kCompiler) {
      request.fold_growth = kCompilerFoldGrowth;
      request.defer_tuning = true;
      request.assume_aligned_model = true;
    }
    const Status status = load_model(request, loaded);
    if (status == Status::kOk) recorder.add_late_tables();
    program = recorder.take();
    return status;
  });
  program.arena_bytes = loaded.arena_bytes;
  if (options.fast_arena.fill != nullptr)
    add_regions(program, loaded.fast_arena_bytes, options.fast_arena.memory.size());
  return program;
}

}  // namespace midge::host
