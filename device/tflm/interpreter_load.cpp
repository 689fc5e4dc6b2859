// A MicroInterpreter from its construction to the end of AllocateTensors().
#include <string.h>

#include "footprint.h"
#include "message.h"
#include "midge/base/numeric.h"
#include "missing_operators.h"
#include "model_file.h"
#include "registration.h"
#include "tensor_slot.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "user_layer.h"

namespace tflite {
namespace {

using midge::Span;
using midge::TextWriter;
using midge::tflm::file_of;
using midge::tflm::Footprint;
using midge::tflm::kArenaAlignment;
using midge::tflm::report;
using midge::tflm::TensorSlot;
using Purpose = RecordedAllocationType;

// Never null: a list that is absent is an empty one.
const midge::tflm::flat::Vector<int32_t>* indices(midge::Vector<int32_t> tensors) {
  static constexpr uint32_t kNoTensors = 0;
  if (!tensors.empty()) return midge::tflm::flat_vector(tensors);
  return reinterpret_cast<const midge::tflm::flat::Vector<int32_t>*>(&kNoTensors);
}

void report_no_room(ErrorReporter* reporter, size_t given_bytes) {
  report(reporter, [&](TextWriter& out) {
    out << "The arena of " << static_cast<int32_t>(given_bytes)
        << " bytes is too small even to work out what the model needs. Run once with the largest "
           "arena that you can spare, and print arena_used_bytes().\n";
  });
}

}  // namespace

MicroInterpreter::MicroInterpreter(const Model* model, const MicroOpResolver& resolver,
                                   const Storage& storage, const Companions& companions)
    : model_(model),
      companions_(companions),
      own_allocator_(
          storage.arena, storage.size,
          storage.preserves_tensors ? MemoryPlannerType::kLinear : MemoryPlannerType::kGreedy),
      allocator_(storage.allocator != nullptr ? storage.allocator : &own_allocator_),
      inputs_(indices({})),
      outputs_(inputs_) {
  context_.reporter_ = companions.reporter;
  context_.view_.profiler = companions.profiler;
  const midge::File file = file_of(model);
  if (!midge::Model::has_identifier(file)) {
    model_ = nullptr;  // The load will say so.
    return;
  }
  const midge::Model stored(file);
  inputs_ = indices(stored.subgraph(0).inputs());
  outputs_ = indices(stored.subgraph(0).outputs());

  // Some programs destroy the resolver before AllocateTensors(), and some add to it until then.
  if (midge::tflm::lacks_operators(resolver, stored)) {
    wait_for(resolver);
  } else {
    failed_ = !take_operators(resolver);
  }
}

MicroInterpreter::MicroInterpreter(MicroInterpreter&& other) noexcept
    : model_(other.model_),
      companions_(other.companions_),
      own_allocator_(other.own_allocator_),
      allocator_(other.allocator_ == &other.own_allocator_ ? &own_allocator_ : other.allocator_),
      inputs_(other.inputs_),
      outputs_(other.outputs_),
      operators_(other.operators_),
      endpoints_(other.endpoints_),
      attempted_(other.attempted_),
      failed_(other.failed_ || other.attempted_) {
  if (attempted_) {
    report(companions_.reporter, [](TextWriter& out) {
      out << "An interpreter cannot be moved after AllocateTensors(). Move it before that.\n";
    });
    return;
  }
  context_ = other.context_;
  if (static_cast<const void*>(operators_.data()) == other.short_list_) {
    memcpy(short_list_, other.short_list_, sizeof(short_list_));
    operators_ = {reinterpret_cast<const midge::Operator*>(short_list_), operators_.size()};
  }
  if (other.awaited_ != nullptr) wait_for(*other.awaited_);
  other.stop_waiting();
  // The arena is no longer its own.
  other.attempted_ = other.failed_ = true;
}

void MicroInterpreter::wait_for(const MicroOpResolver& resolver) {
  awaited_ = &resolver;
  next_waiting_ = resolver.first_waiting_;
  resolver.first_waiting_ = this;
}

void MicroInterpreter::stop_waiting() {
  if (awaited_ == nullptr) return;
  MicroInterpreter** link = &awaited_->first_waiting_;
  while (*link != this) link = &(*link)->next_waiting_;
  *link = next_waiting_;
  awaited_ = nullptr;
}

// Only the first failure is reported.
void* MicroInterpreter::allocate(size_t bytes, RecordedAllocationType purpose) {
  void* memory = allocator_->allocate(bytes, purpose);
  if (memory == nullptr && !failed_) report_no_room(companions_.reporter, allocator_->given_bytes_);
  failed_ = failed_ || memory == nullptr;
  return memory;
}

// Copies what the model needs of the resolver into the arena.
bool MicroInterpreter::take_operators(const MicroOpResolver& resolver) {
  using midge::tflm::find_in;
  using midge::tflm::is_user_kernel;
  const midge::File file = file_of(model_);
  const midge::Model model(file);
  size_t count = 0;
  size_t kernel_count = 0;
  for (midge::Requirements all(model); all.next(); ++count) {
    const TFLMRegistration* registration = find_in(resolver, all.current().id);
    if (!midge::tflm::meets(registration, all.current())) {
      report(companions_.reporter, [&](TextWriter& out) {
        midge::tflm::explain_lacking_operators(resolver, model, out);
      });
      return false;
    }
    if (is_user_kernel(*registration)) ++kernel_count;
  }

  static_assert(sizeof(short_list_) == midge::tflm::kShortList * sizeof(midge::Operator));
  const size_t list_bytes = count * sizeof(midge::Operator);
  auto* entry = static_cast<midge::Operator*>(
      list_bytes <= sizeof(short_list_) ? short_list_
                                        : allocate(list_bytes, Purpose::kNodeAndRegistrationArray));
  auto* kernel = static_cast<TFLMRegistration*>(
      allocate(kernel_count * sizeof(TFLMRegistration), Purpose::kNodeAndRegistrationArray));
  if (entry == nullptr || kernel == nullptr) return false;
  operators_ = {entry, count};
  context_.kernels_ = {kernel, kernel_count};
  for (midge::Requirements all(model); all.next(); ++entry) {
    const midge::Requirement needed = all.current();
    const TFLMRegistration& registration = *find_in(resolver, needed.id);
    if (is_user_kernel(registration)) {
      *entry = {needed.id, resolver.prepare_user_kernel_, midge::Scheme::kAny};
      *kernel = registration;
      kernel->builtin_code = needed.id.code;
      // The model's copy of the name lasts.
      (kernel++)->custom_name = needed.id.custom_name;
    } else {
      *entry = *midge::find_operator(midge::tflm::entries_of(registration), needed);
    }
  }
  return true;
}

TfLiteStatus MicroInterpreter::AllocateTensors() {
  if (attempted_) return initialization_status();
  attempted_ = true;
  if (const MicroOpResolver* resolver = awaited_) {
    stop_waiting();
    failed_ = !take_operators(*resolver);
  }
  context_.graph_.model_ = model_;
  MicroResourceVariables* variables = context_.graph_.variables_ = companions_.variables;
  if (variables != nullptr) {
    variables->model_ = model_;
    variables->states_ = midge::StateList();
  }
  const bool described = describe_tensors();
  failed_ = failed_ || !described || !load() || !point_at_tensors();
  if (failed_) {
    context_.first_layer_ = nullptr;
    point_at_stand_ins();
    return kTfLiteError;
  }
  if (variables != nullptr) variables->states_ = midge::StateList(net_);
  return Reset();
}

// These come before the load, so that the size that it asks for leaves nothing out.
bool MicroInterpreter::describe_tensors() {
  if (model_ == nullptr) return true;
  const midge::File file = file_of(model_);
  const midge::Model model(file);
  const size_t count = inputs_size() + outputs_size();
  const auto stored = [&](size_t i) {
    return model.subgraph(0).tensor(i < inputs_size() ? inputs()[i] : outputs()[i - inputs_size()]);
  };
  size_t quantization_bytes = 0;
  size_t bytes = 0;
  for (size_t i = 0; i < count; ++i) {
    quantization_bytes += Footprint().quantization(stored(i));
    bytes += Footprint().endpoint(stored(i));
  }
  auto* quantization = static_cast<uint8_t*>(allocate(bytes, Purpose::kPersistentTfLiteTensorData));
  if (quantization == nullptr) return false;
  endpoints_ = reinterpret_cast<TfLiteTensor*>(quantization + quantization_bytes);
  auto* dims = reinterpret_cast<uint8_t*>(endpoints_ + count);
  for (size_t i = 0; i < count; ++i) {
    midge::tflm::describe(endpoints_[i], stored(i), dims, quantization);
    quantization += Footprint().quantization(stored(i));
    dims += Footprint::dims(stored(i));
  }
  if (!preserve_all_tensors()) return true;

  size_t all = 0;
  for (int32_t i = 0; i < model.subgraph_count(); ++i) all += model.subgraph(i).tensor_count();
  preserved_ =
      static_cast<TensorSlot*>(allocate(all * sizeof(TensorSlot), Purpose::kTfLiteEvalTensorData));
  return preserved_ != nullptr;
}

bool MicroInterpreter::load() {
  const midge::File file = file_of(model_);
  midge::tflm::OptionsWithContext options;
  options.context = &context_;
  if (preserve_all_tensors()) options.keep = midge::Keep::kEverything;
  const auto load_in = [&](Span<uint8_t> arena, Span<uint8_t> buffers) {
    options.shared_arena = buffers;
    return net_.load({file.data, file.size}, operators_, arena, options);
  };

  MicroAllocator& allocator = *allocator_;
  const Span<uint8_t> space = allocator.free_space();
  midge::Status status = midge::Status::kOk;
  if (allocator_ == &own_allocator_ || allocator.has_buffer_arena()) {
    status = load_in(space, allocator.buffer_arena_);
  } else {
    // Other models may follow, so the buffers go at the far end. A load without room finds where.
    const Span<uint8_t> rest = {space.data(), space.size() + allocator.buffer_bytes_};
    status = load_in({}, rest);
    const size_t buffers = midge::round_up<size_t>(net_.shared_arena_bytes(), kArenaAlignment);
    const size_t needed = net_.arena_bytes() + midge::greater(buffers, allocator.buffer_bytes_);
    if (status == midge::Status::kArenaTooSmall && net_.arena_bytes() != 0 && needed <= rest.size())
      status = load_in({rest.data(), net_.arena_bytes()}, {rest.end() - buffers, buffers});
  }

  const size_t buffer_bytes = midge::greater(
      midge::round_up<size_t>(net_.shared_arena_bytes(), kArenaAlignment), allocator.buffer_bytes_);
  if (status == midge::Status::kOk) {
    allocator.allocate(net_.arena_bytes(), Purpose::kOpData);
    allocator.buffer_bytes_ = buffer_bytes;
  } else if (status != midge::Status::kArenaTooSmall) {
    report(companions_.reporter, [&](TextWriter& out) { midge::tflm::explain(net_, out); });
  } else if (net_.arena_bytes() == 0) {
    report_no_room(companions_.reporter, allocator.given_bytes_);
  } else {
    report_arena(allocator.lasting_bytes_ + net_.arena_bytes(), buffer_bytes);
  }
  return status == midge::Status::kOk;
}

void MicroInterpreter::report_arena(size_t lasting_bytes, size_t buffer_bytes) const {
  report(companions_.reporter, [&](TextWriter& out) {
    // An arena that is not aligned now may be misaligned in another way when it has grown.
    const size_t slack = allocator_->misaligned_ ? kArenaAlignment - 1 : 0;
    const auto lasting = static_cast<int32_t>(lasting_bytes + slack);
    const auto buffers = static_cast<int32_t>(buffer_bytes);
    if (allocator_->has_buffer_arena()) {
      out << "An arena is too small. Make the persistent one " << lasting
          << " bytes and the non-persistent one " << buffers << " bytes.\n";
    } else {
      out << "The arena of " << static_cast<int32_t>(allocator_->given_bytes_)
          << " bytes is too small. Make it " << lasting + buffers << " bytes.\n";
    }
  });
}

bool MicroInterpreter::point_at_tensors() {
  const int inputs = net_.input_count();
  for (int i = 0; i < inputs + net_.output_count(); ++i) {
    const midge::Tensor loaded = i < inputs ? net_.input(i) : net_.output(i - inputs);
    // Only a file with a stale shape gets here.
    if (loaded.rank() > Footprint::room_for_dims(endpoints_[i].dims->size)) {
      void* dims = allocate(Footprint::dims(loaded.rank()), Purpose::kPersistentTfLiteTensorData);
      if (dims == nullptr) return false;
      endpoints_[i].dims = static_cast<TfLiteIntArray*>(dims);
    }
    midge::tflm::point_at(endpoints_[i], loaded);
    has_bounded_output_ = has_bounded_output_ || loaded.is_bounded();
  }
  return true;
}

// Many programs ignore the failure, and go on to fill their inputs.
void MicroInterpreter::point_at_stand_ins() {
  if (endpoints_ == nullptr) return;
  const Span<TfLiteTensor> tensors = {endpoints_, inputs_size() + outputs_size()};
  size_t largest = 0;
  for (TfLiteTensor& tensor : tensors) {
    if (tensor.bytes > allocator_->free_space().size()) tensor.bytes = 0;
    largest = midge::greater(largest, tensor.bytes);
  }
  void* memory = allocator_->AllocatePersistentBuffer(largest);
  memset(memory, 0, largest);
  for (TfLiteTensor& tensor : tensors) tensor.data.data = tensor.bytes != 0 ? memory : nullptr;
}

}  // namespace tflite
