#include "midge/loader/graph.h"

#include <string.h>

#include "midge/loader/loader.h"
#include "midge/loader/node.h"
#include "midge/loader/placement_hooks.h"
#include "midge/loader/schema_check.h"
#include "midge/model/builtin.h"

namespace midge {
namespace {

// Results up to this size are always folded, which covers arithmetic on shapes and paddings.
constexpr uint32_t kSmallCount = 2 * kMaxRank;

constexpr TensorRecord kUndeclared = {Ref(), Ref(),         Type::kUnknown,
                                      0,     Holding::kOwn, Bound::kExact};

bool is_ethos_u(const OperatorId& id) {
  return id.custom_name != nullptr && compare_text(id.custom_name, "ethos-u") == 0;
}

// Up to kMaxBytes.
uint32_t stored_count(Operand operand) {
  const Vector<int32_t> dims = operand.stored().shape();
  uint32_t count = 1;
  for (int32_t i = 0; i < dims.size(); ++i) {
    count = static_cast<uint32_t>(
        lesser<uint64_t>(uint64_t{count} * static_cast<uint32_t>(dims[i]), kMaxBytes));
  }
  return count;
}

}  // namespace

Status Graph::open(int32_t subgraph, const Graph* caller) {
  MIDGE_REQUIRE(subgraph >= 0 && subgraph < loader_.model().subgraph_count(),
                loader_.fail(Problem::kNoSuchSubgraph, -1, 0, subgraph));
  int depth = 0;
  for (const Graph* outer = caller; outer != nullptr; outer = outer->caller_) {
    MIDGE_REQUIRE(outer->index_ != subgraph, loader_.fail(Problem::kRecursion, -1, 0, subgraph));
    MIDGE_REQUIRE(++depth <= kMaxNesting, loader_.exceeds("nested subgraphs", kMaxNesting));
  }
  caller_ = caller;
  index_ = subgraph;
  stored_ = loader_.model().subgraph(subgraph);
  MIDGE_TRY(check_fields(loader_, stored_.table, known_fields::kSubGraph));
  tensors_ = stored_.tensors();
  MIDGE_TRY(loader_.count_work(1 + tensors_.size() / 64));
  records_ = loader_.records_of(subgraph);
  for (int32_t i = 0; i < tensors_.size(); ++i) records_[i] = kUndeclared;
  return declare_each(stored_.inputs());
}

int Graph::input_count() const { return stored_.inputs().size(); }
int Graph::output_count() const { return stored_.outputs().size(); }
Operand Graph::input(int index) const { return tensor(stored_.inputs()[index]); }
Operand Graph::output(int index) const { return tensor(stored_.outputs()[index]); }

Operand Graph::tensor(int32_t index) const {
  return tensors_.has(index) ? Operand(this, records_ + index) : Operand();
}

// Gives a tensor its type, and sets `stored` to its table in the file.
Status Graph::declare(int32_t index, StoredTensor& stored) {
  MIDGE_REQUIRE(tensors_.has(index), loader_.fail(Problem::kNoSuchTensor, -1, 0, index));
  stored = stored_tensor(index);
  const Type type = stored.type();
  records_[index].type = type;
  const bool has_size = type_bits(type) != 0 || is_handle(type);
  return has_size ? check_tensor(loader_, stored, index) : loader_.fail(Problem::kType, index);
}

Status Graph::declare_each(Vector<int32_t> indices) {
  StoredTensor unused;
  for (int32_t i = 0; i < indices.size(); ++i) MIDGE_TRY(declare(indices[i], unused));
  return Status::kOk;
}

// Makes sure that a tensor that is about to be read has a value.
Status Graph::bind(int32_t index) {
  const Operand operand = tensor(index);
  if (operand.present() && records_[index].data) return Status::kOk;
  StoredTensor stored;
  MIDGE_TRY(declare(index, stored));
  const Vector<int32_t> dims = stored.shape();
  MIDGE_TRY(check_shape(operand, dims));
  records_[index].rank = static_cast<uint8_t>(dims.size());
  if (!dims.empty()) records_[index].shape = loader_.in_model(dims.data());
  if (!stored.is_variable()) return bind_constant(operand, stored);
  const Ref owner(Region::kBuffer, static_cast<uint32_t>(operand.record_ - loader_.records_of(0)));
  records_[index].data =
      loader_.add_state(operand.memory().bytes, zero_pattern(operand), owner).ref;
  return loader_.memory_status();
}

Status Graph::bind_constant(Operand operand, StoredTensor stored) {
  const int32_t index = operand.index();
  Table buffer;
  const Vector<uint8_t> bytes = loader_.model().buffer(stored.buffer(), &buffer);
  MIDGE_TRY(check_fields(loader_, buffer, known_fields::kBuffer));
  MIDGE_REQUIRE(!bytes.empty() || !stored.is_external(),
                loader_.fail(Problem::kExternalBuffer, index));
  TensorRecord& record = *operand.record_;
  const uint32_t needed = operand.memory().bytes;
  const auto given = static_cast<uint32_t>(bytes.size());
  if (is_stored_encoded(index, stored)) record.holding = Holding::kEncoded;
  MIDGE_REQUIRE(given >= needed || operand.is_encoded(),
                loader_.fail(given == 0 ? Problem::kUnwrittenTensor : Problem::kShortData, index,
                             needed, given));
  record.data = given > 0 ? loader_.in_model(bytes.data()) : Ref(Region::kTable, 0);
  return Status::kOk;
}

bool Graph::is_stored_encoded(int32_t index, StoredTensor stored) const {
  return stored.sparsity().present() || loader_.compressed().find(index_, index).present;
}

Status Graph::stored_shape(Operand tensor, Shape& shape) const {
  const Vector<int32_t> dims = tensor.stored().shape();
  for (int32_t axis = 0; axis < dims.size() && !shape.is_too_deep(); ++axis)
    shape.append(dims[axis]);
  return shape.is_too_deep() ? check_shape(tensor, dims) : Status::kOk;
}

Status Graph::check_shape(Operand tensor, Vector<int32_t> dims) const {
  const int32_t index = tensor.index();
  MIDGE_REQUIRE(dims.size() <= kMaxRank, loader_.exceeds("dimensions", kMaxRank, index));
  // A handle's data is a record that the load trusts, so only its own operators may make one.
  MIDGE_REQUIRE(!is_handle(tensor.type()), loader_.fail(Problem::kType, index));
  // An empty axis counts as 1, so that the product over any of the axes fits too.
  uint32_t size = greater(type_bits(tensor.type()) / 8, 1);
  for (int32_t axis = 0; axis < dims.size(); ++axis) {
    const auto dim = load_unaligned<int32_t>(dims.data(), axis);
    MIDGE_REQUIRE(dim >= 0, loader_.fail(Problem::kShape, index));
    const uint64_t grown = uint64_t{size} * greater<uint32_t>(dim, 1);
    MIDGE_REQUIRE(grown <= kMaxBytes, loader_.exceeds("bytes", kMaxBytes, index));
    size = static_cast<uint32_t>(grown);
  }
  return Status::kOk;
}

Status Graph::set_shape(Operand tensor, const Shape& shape) const {
  const auto* dims = reinterpret_cast<const uint8_t*>(shape.begin());
  MIDGE_TRY(
      check_shape(tensor, Vector<int32_t>(dims, shape.rank() + (shape.is_too_deep() ? 1 : 0))));
  TensorRecord& record = *tensor.record_;
  record.rank = static_cast<uint8_t>(shape.rank());
  if (shape.rank() == 0) return Status::kOk;

  const size_t bytes = shape.rank() * sizeof(int32_t);
  const Vector<int32_t> stored = tensor.stored().shape();
  bool is_stored = stored.size() == shape.rank();
  for (int axis = 0; axis < shape.rank(); ++axis)
    is_stored = is_stored && stored[axis] == shape[axis];
  if (is_stored) {
    record.shape = loader_.in_model(stored.data());
    return Status::kOk;
  }
  record.shape = loader_.keep(bytes);
  MIDGE_TRY(loader_.memory_status());
  // Not memcpy(), which would be linked for this alone.
  memmove(loader_.at<void>(record.shape), shape.begin(), bytes);
  return Status::kOk;
}

Status Graph::define_input(int input_index, const Shape& shape) {
  const Operand operand = input(input_index);
  MIDGE_REQUIRE(!operand.record_->data, loader_.fail(Problem::kRewrittenTensor, operand.index()));
  MIDGE_TRY(set_shape(operand, shape));
  operand.record_->data = loader_.buffers().add(operand.memory().bytes).ref;
  return loader_.memory_status();
}

Status Graph::pass_input(int input_index, Operand value) {
  return alias(input(input_index), value);
}

Status Graph::alias(Operand tensor, Operand value) const {
  // The error is about the caller's layer, so it names whichever tensor is the caller's.
  const int32_t named = tensor.graph_ == value.graph_->caller_ ? tensor.index() : value.index();
  adopt_item_type(tensor, value);
  MIDGE_REQUIRE(tensor.type() == value.type(), loader_.fail(Problem::kType, named));
  MIDGE_REQUIRE(!tensor.record_->data, loader_.fail(Problem::kRewrittenTensor, named));
  *tensor.record_ = *value.record_;
  return Status::kOk;
}

void Graph::adopt_item_type(Operand tensor, Operand value) {
  if (tensor.type() == Type::kVariant && value.rank() > 0) tensor.record_->type = value.type();
}

Status Graph::lower() {
  const Position outer = loader_.position();
  const int32_t count = operator_count();
  MIDGE_TRY(loader_.count_work(count));
  if (PlacementHooks* placement = loader_.request().options.placement) {
    MIDGE_TRY(placement->lower(*placement, *this));
  } else {
    for (int32_t i = 0; i < count; ++i) MIDGE_TRY(lower_operator(i));
  }
  return bind_outputs(outer);
}

MIDGE_NOINLINE int32_t Graph::operator_count() const { return stored_.operator_count(); }

// Then returns to the caller's layer.
MIDGE_NOINLINE Status Graph::bind_outputs(Position outer) {
  loader_.move_to({index_, -1});
  for (int i = 0; i < output_count(); ++i) {
    const int32_t index = stored_.outputs()[i];
    MIDGE_TRY(bind(index));
    const Operand result = tensor(index);
    MIDGE_REQUIRE(!result.is_encoded(), loader_.fail(Problem::kType, index));
    MIDGE_REQUIRE(caller_ == nullptr || !result.is_bounded(),
                  loader_.fail(Problem::kVariableShape, index));
  }
  loader_.move_to(outer);
  return Status::kOk;
}

// Its parts are kept out of line, so that their locals are off the stack during prepare.
Status Graph::lower_operator(int32_t index) {
  Node node(*this, index);
  MIDGE_TRY(open_layer(node));
  const auto follower = loader_.row_follower().prepare;
  MIDGE_TRY((follower != nullptr ? follower : node.operator_->prepare)(node));
  return close_layer(node);
}

MIDGE_NOINLINE Status Graph::open_layer(Node& node) {
  Requirement requirement = {loader_.model().operator_id(node.stored_), Scheme::kAny};
  // Vela's scratch tensors have no value, so that operator goes on with bind_planned_operands().
  const Status bound = bind_operands(node);
  if (bound != Status::kOk && !is_ethos_u(requirement.id)) return bound;
  MIDGE_TRY(check_layer(node, requirement));
  if (requirement.id.code == builtin::kDensify) node.decodes_ = false;
  if (node.decodes_) MIDGE_TRY(decode_inputs(node));
  MIDGE_TRY(choose_operator(node, requirement));
  const Widener widen = loader_.widener();
  return widen != nullptr ? widen(node) : Status::kOk;
}

MIDGE_NOINLINE Status Graph::close_layer(Node& node) {
  MIDGE_TRY(check_defined(node));
  loader_.report_layer(node);
  MIDGE_TRY(release_inputs(node));
  node.folding_ = false;  // A sequel's steps run at each invocation, even after a folded layer.
  const auto sequel = loader_.sequel().function;
  return sequel != nullptr && !is_called() ? sequel(node) : Status::kOk;
}

// Completes `requirement` from the operands' records, which is quicker than from the file.
MIDGE_NOINLINE Status Graph::check_layer(const Node& node, Requirement& requirement) {
  requirement.scheme =
      scheme_of(requirement.id.code, node.inputs_, node.outputs_, [this](int32_t index) {
        return tensors_.has(index) ? records_[index].type : Type::kUnknown;
      });
  return check_operator(loader_, node.stored_, node.options());
}

MIDGE_NOINLINE Status Graph::bind_operands(Node& node) {
  for (int i = 0; i < node.input_count(); ++i) {
    const int32_t index = node.inputs_[i];
    if (index == -1) continue;
    MIDGE_TRY(bind(index));
    if (records_[index].holding == Holding::kEncoded) node.decodes_ = true;
  }
  return declare_each(node.outputs_);
}

Status Graph::bind_planned_operands(const Node& node) {
  for (int i = 0; i < node.input_count(); ++i) {
    const Status status = bind(node.inputs_[i]);
    if (status != Status::kOk && loader_.error().problem != Problem::kUnwrittenTensor)
      return status;
    MIDGE_REQUIRE(!node.input(i).is_encoded(), loader_.fail(Problem::kType, node.inputs_[i]));
  }
  return declare_each(node.outputs_);
}

MIDGE_NOINLINE Status Graph::release_inputs(Node& node) {
  for (int i = 0; i < node.input_count(); ++i) {
    const Operand input = tensor(node.inputs_[i]);
    MIDGE_REQUIRE(input.bound() <= node.accepted_bound_,
                  node.fail(Problem::kUnfollowedRows, input));
    // An expanded constant is dropped, so that it does not fill the arena until its next reader.
    if (node.decodes_ && input.memory().is_buffer() &&
        is_stored_encoded(input.index(), input.stored())) {
      input.record_->data = Ref();
    }
  }
  return Status::kOk;
}

MIDGE_NOINLINE Status Graph::decode_inputs(const Node& node) {
  for (int i = 0; i < node.input_count(); ++i) {
    const Operand input = node.input(i);
    if (input.holding() != Holding::kEncoded) continue;
    SetAside record;
    static_cast<TensorRecord&>(record) = *input.record_;
    record.holding = Holding::kSetAside;
    record.index = input.index();
    const Operand encoded(this, &record);
    input.record_->data = Ref();
    input.record_->holding = Holding::kOwn;
    Node decoder(*this);
    decoder.encoded_ = &encoded;
    const bool sparse = input.stored().sparsity().present();
    MIDGE_TRY(choose_operator(decoder, sparse ? kSparseDecoder : kCompressionDecoder));
    MIDGE_TRY(decoder.operator_->prepare(decoder));
    MIDGE_TRY(check_defined(decoder));
  }
  return Status::kOk;
}

Status Graph::choose_operator(Node& node, const Requirement& requirement) {
  node.operator_ = find_operator(loader_.request().operators, requirement);
  MIDGE_REQUIRE(node.operator_ != nullptr, loader_.fail(Problem::kMissingOperators));
  node.folding_ = should_fold(node, requirement.id);
  return Status::kOk;
}

Status Graph::check_defined(Node& node) {
  MIDGE_TRY(loader_.memory_status());
  for (int i = 0; i < node.output_count(); ++i) {
    const Operand result = node.output(i);
    MIDGE_REQUIRE(result.record_->data, node.fail(Problem::kUnwrittenTensor, result));
  }
  return Status::kOk;
}

// The file's shapes may be stale, but here they only decide when a result is computed.
bool Graph::should_fold(const Node& node, OperatorId id) const {
  if (node.input_count() == 0 || node.output_count() == 0) return false;
  if (is_opaque(id) && !node.decoding()) return false;
  uint32_t input_bytes = 0;
  for (int i = 0; i < node.input_count(); ++i) {
    const Operand input = node.input(i);
    if (input.present() && (!input.is_constant() || input.type() == Type::kResource)) return false;
    input_bytes = lesser(input_bytes + input.memory().bytes, kMaxBytes);
  }
  const uint64_t most_bytes = uint64_t{input_bytes} * loader_.request().fold_growth;
  for (int i = 0; i < node.output_count(); ++i) {
    const Operand output = node.output(i);
    const uint32_t count = stored_count(output);
    const uint32_t element_bytes = (type_bits(output.type()) + 7) / 8;
    if (count > kSmallCount && uint64_t{count} * element_bytes > most_bytes) return false;
  }
  return true;
}

}  // namespace midge
