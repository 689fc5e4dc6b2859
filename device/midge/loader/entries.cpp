// The course of a load: the header, each signature's graph, then the memory plan. The phases are
// kept out of line, so that their locals are off the stack while operators are prepared.
#include "midge/base/attributes.h"
#include "midge/kernels/movement/copy.h"
#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/loader/schema_check.h"
#include "midge/plan/by_size.h"

namespace midge {

Status Loader::load() {
  MIDGE_TRY(check_header());
  MIDGE_TRY(allocate_records());
  for (int32_t i = 0; i < entry_count(); ++i) {
    const int32_t subgraph = subgraph_of_entry(i);
    if (i > 0 && subgraph == 0) continue;  // The main graph was the first.
    Graph graph(*this);
    Ref entry;
    MIDGE_TRY(open_entry(graph, subgraph, entry));
    MIDGE_TRY(graph.lower());
    MIDGE_TRY(close_entry(graph, entry));
  }
  return finish();
}

MIDGE_NOINLINE Status Loader::finish() {
  position_ = {0, -1};
  MIDGE_REQUIRE(!loaded_.file.damaged, fail(Problem::kDamaged));
  MIDGE_TRY(plan());
  if (request_.listener != nullptr) request_.listener->on_plan(buffers_);
  resolve_buffers();
  if (late_tables_.fill != nullptr)
    late_tables_.fill(*this, {Region::kTable, memory_.lasting_bytes()});
  loaded_.selected = loaded_.first_entry;
  return fail(Problem::kNone);  // Clears the error, and gives kOk.
}

MIDGE_NOINLINE Status Loader::check_header() {
  MIDGE_REQUIRE(Model::has_identifier(loaded_.file), fail(Problem::kNotTflite));
  MIDGE_REQUIRE(request_.model.size() <= kMaxBytes, exceeds("bytes", kMaxBytes));
  MIDGE_REQUIRE(model_.subgraph_count() > 0, fail(Problem::kDamaged));
  MIDGE_REQUIRE(model_.version() == Model::kVersion,
                fail(Problem::kVersion, -1, 0, model_.version()));
  MIDGE_REQUIRE(model_.subgraph_count() <= kMaxSubgraphs, exceeds("subgraphs", kMaxSubgraphs));
  MIDGE_TRY(check_fields(*this, model_.operator_codes(), known_fields::kOperatorCode));
  MIDGE_TRY(check_fields(*this, model_.signatures(), known_fields::kSignature));
  return check_fields(*this, model_.root(), known_fields::kModel);
}

MIDGE_NOINLINE Status Loader::allocate_records() {
  const int32_t subgraphs = model_.subgraph_count();
  first_records_ = memory_.push<int32_t>(subgraphs + 1);
  MIDGE_TRY(memory_status());
  int32_t count = 0;
  for (int32_t i = 0; i < subgraphs; ++i) {
    first_records_[i] = count;
    count += model_.subgraph(i).tensor_count();
    MIDGE_REQUIRE(count <= kMaxTensors, exceeds("tensors", kMaxTensors));
  }
  first_records_[subgraphs] = count;

  if (request_.options.keep >= Keep::kLayerTensors) {
    loaded_.tensors = keep(uint64_t{sizeof(TensorRecord)} * count);
    records_ = at<TensorRecord>(loaded_.tensors);
  } else {
    records_ = memory_.push<TensorRecord>(count);
  }
  MIDGE_TRY(memory_status());
  // A subgraph that is never called has no values.
  for (int32_t i = 0; i < count; ++i) records_[i].data = Ref();
  return Status::kOk;
}

// The one signature that was asked for, or else the main graph and then each signature.
MIDGE_NOINLINE int32_t Loader::entry_count() const {
  return request_.options.signature != nullptr ? 1 : 1 + model_.signature_count();
}

MIDGE_NOINLINE int32_t Loader::subgraph_of_entry(int32_t entry) const {
  return entry == 0 ? subgraph_of(InputShape()) : model_.signature(entry - 1).subgraph();
}

MIDGE_NOINLINE Status Loader::open_entry(Graph& graph, int32_t subgraph, Ref& ref) {
  MIDGE_REQUIRE(subgraph >= 0 || request_.options.signature == nullptr,
                fail(Problem::kNoSuchSignature));
  if (subgraph >= 0 && subgraph < model_.subgraph_count()) position_ = {subgraph, -1};
  MIDGE_TRY(graph.open(subgraph, nullptr));
  const int inputs = graph.input_count();
  const int outputs = graph.output_count();
  ref = keep(sizeof(Entry) + sizeof(Endpoint) * (uint64_t{0} + inputs + outputs));
  MIDGE_TRY(memory_status());
  Entry& entry = *at<Entry>(ref);
  entry = {Ref(), Ref(), ref.plus(sizeof(Entry)), subgraph, inputs, outputs};
  next_step_ = &entry.first_step;
  return define_inputs(graph);
}

MIDGE_NOINLINE Status Loader::close_entry(const Graph& graph, Ref ref) {
  Entry& entry = *at<Entry>(ref);
  Endpoint* const inputs = at<Endpoint>(entry.endpoints);
  Endpoint* const outputs = inputs + entry.input_count;
  for (int i = 0; i < entry.output_count; ++i) MIDGE_TRY(settle_output(graph, i, outputs[i]));
  for (int i = 0; i < entry.input_count; ++i) {
    const Operand input = graph.input(i);
    inputs[i] = {input.index(), Graph::record_of(input)};
    if (request_.options.keep >= Keep::kInputs) buffers_.touch({inputs[i].record.data});
  }
  for (int i = 0; i < entry.output_count; ++i) buffers_.touch({outputs[i].record.data});
  buffers_.tick();
  *next_entry_ = ref;
  next_entry_ = &entry.next;
  return Status::kOk;
}

MIDGE_NOINLINE int32_t Loader::subgraph_of(const InputShape& choice) const {
  const char* name = choice.signature != nullptr ? choice.signature : request_.options.signature;
  return name != nullptr ? model_.find_signature(name) : 0;
}

MIDGE_NOINLINE Status Loader::define_inputs(Graph& graph) {
  const Span<const InputShape> given = request_.options.input_shapes;
  for (const InputShape& choice : given) {
    MIDGE_REQUIRE(subgraph_of(choice) >= 0, fail(Problem::kNoSuchSignature));
    if (subgraph_of(choice) != graph.index()) continue;
    MIDGE_REQUIRE(choice.input >= 0 && choice.input < graph.input_count(),
                  fail(Problem::kNoSuchInput, -1, 0, choice.input));
  }
  for (int i = 0; i < graph.input_count(); ++i) {
    const Operand input = graph.input(i);
    Shape shape;
    MIDGE_TRY(graph.stored_shape(input, shape));
    for (const InputShape& choice : given) {
      if (choice.input != i || subgraph_of(choice) != graph.index()) continue;
      shape = Shape();
      for (const int32_t dim : choice.dims) shape.append(dim);
    }
    MIDGE_TRY(graph.define_input(i, shape));
    const Memory memory = input;
    buffers_.pin(memory);
    buffers_.touch(memory);
  }
  buffers_.tick();
  return Status::kOk;
}

// An output is always a buffer, even if its value is a constant or a piece of state.
Status Loader::settle_output(const Graph& graph, int index, Endpoint& endpoint) {
  const Operand output = graph.output(index);
  endpoint = {output.index(), Graph::record_of(output)};
  // By the file, since the record of a TensorList has the type of its items.
  MIDGE_REQUIRE(!is_handle(output.stored().type()), fail(Problem::kType, endpoint.tensor));
  const Memory value = output;
  if (value.is_buffer()) return Status::kOk;
  const Memory operands[] = {value, buffers_.add(value.bytes)};
  MIDGE_TRY(memory_status());
  endpoint.record.data = operands[1].ref;
  const Copy::Params params = {operands[0].bytes};
  return add_step(kernel_info<Copy>(), &params, operands);
}

MIDGE_NOINLINE Status Loader::plan() {
  // Unless they are kept, the records have done their work, and the planner can use their memory.
  const size_t spare_words =
      loaded_.tensors ? 0 : first_records_[model_.subgraph_count()] * sizeof(TensorRecord) / 4;
  int64_t planned =
      buffers_.plan(!shares_memory(), {reinterpret_cast<int32_t*>(records_), spare_words});
  MIDGE_TRY(memory_status());
  const auto lasting = static_cast<int64_t>(memory_.lasting_bytes());
#if MIDGE_DIVIDES_WORK
  constexpr int64_t kMostGrowthForThreads = 6;
  if (request_.sharer != nullptr && shares_memory() && lasting + planned <= kMaxBytes) {
    const int64_t most = lesser<int64_t>(kMostGrowthForThreads * planned, kMaxBytes - lasting);
    if (const int64_t roomy = plan_buffers_by_size(buffers_.planned(), most)) planned = roomy;
  }
#endif
  if (const auto fill = request_.options.fast_arena.fill)
    MIDGE_TRY(fill(*this, planned, loaded_.fast_arena_bytes));
  // The arena is only known to be on kBufferAlignment, so the first cache line may start later.
  const uint32_t slack = buffers_.takes_cache_lines() ? kNpuCacheLine - kBufferAlignment : 0;
  planned += slack;
  const uint32_t late = round_up(late_tables_.bytes, kBufferAlignment);
  const auto passing = greater<int64_t>(late + planned, memory_.temporary_bytes());
  MIDGE_REQUIRE(lasting + passing <= kMaxBytes, exceeds("bytes", kMaxBytes));

  const bool shared = request_.options.shared_arena.data() != nullptr;
  loaded_.arena_bytes = static_cast<uint32_t>(lasting + (shared ? 0 : passing));
  loaded_.shared_arena_bytes = static_cast<uint32_t>(shared ? passing : 0);
  MIDGE_REQUIRE(!memory_.measuring() && loaded_.arena_bytes <= memory_.arena().size() &&
                    loaded_.shared_arena_bytes <= memory_.shared_arena().size(),
                fail(Problem::kArenaTooSmall));
  uint8_t* const start =
      shared ? memory_.shared_arena().data() : memory_.arena().data() + lasting + late;
  loaded_.addresses.starts[static_cast<int>(Region::kBuffer)] =
      start + ((0 - reinterpret_cast<uintptr_t>(start)) & slack);
  return Status::kOk;
}

MIDGE_NOINLINE void Loader::resolve_buffers() {
  // A Ref has no fifth region, so a fast arena takes over kBuffer. The buffers past its end lie in
  // the arena, where kState reaches them too.
  uint8_t*& start = loaded_.addresses.starts[static_cast<int>(Region::kBuffer)];
  const uint32_t fast = loaded_.fast_arena_bytes;
  const uint32_t rest = fast != 0 ? static_cast<uint32_t>(start - memory_.arena().data()) : 0;
  if (fast != 0) start = aligned_part(request_.options.fast_arena.memory).data();
  const auto resolve = [&](Ref& ref) {
    ref = buffers_.resolve(ref);
    if (fast != 0 && ref.region() == Region::kBuffer && ref.offset() >= fast)
      ref = Ref(Region::kState, ref.offset() - fast + rest);
  };
  for (auto* entry = at<Entry>(loaded_.first_entry); entry != nullptr;
       entry = at<Entry>(entry->next)) {
    for (auto* step = at<Step>(entry->first_step); step != nullptr; step = at<Step>(step->next)) {
      for (int i = 0; i < step->kernel->operand_count; ++i) resolve(step->operands()[i]);
    }
    for (int32_t i = 0; i < entry->input_count + entry->output_count; ++i) {
      resolve(at<Endpoint>(entry->endpoints)[i].record.data);
    }
  }
  if (!loaded_.tensors) return;
  for (int32_t i = 0; i < first_records_[model_.subgraph_count()]; ++i) resolve(records_[i].data);
}

}  // namespace midge
