#include "user_layer.h"

#include <string.h>

#include "builtin_data.h"
#include "footprint.h"
#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "registration.h"
#include "tensorflow/lite/micro/micro_log.h"

namespace midge::tflm {
namespace {

// Null if the arena is exhausted, which also fails the load.
template <class T>
T* keep(Node& node, uint64_t bytes, uint32_t alignment = 8) {
  return node.loader().at<T>(node.loader().keep(bytes, alignment));
}

TfLiteIntArray* keep_list(Node& node, Vector<int32_t> values) {
  auto* list = keep<TfLiteIntArray>(node, (uint64_t{1} + values.size()) * sizeof(int));
  if (list == nullptr) return nullptr;
  list->size = values.size();
  for (int i = 0; i < list->size; ++i) list->data[i] = values[i];
  return list;
}

void describe_slot(Node& node, TensorSlot& slot, StoredTensor stored) {
  slot.describe(stored, keep<void>(node, Footprint().quantization(stored)));
}

}  // namespace

Status UserLayer::prepare(Node& node) {
  const Loader& loader = node.loader();
  tflite::MicroContext& context =
      *static_cast<const OptionsWithContext&>(loader.request().options).context;
  MIDGE_REQUIRE(!node.decoding(), node.unsupported("Only midge's kernel can expand its weights. "
                                                   "Use resolver.AddDecode()."));
  const StoredOperator stored = node.graph().stored().op(loader.position().layer);
  const OperatorId id = loader.model().operator_id(stored);

  auto* layer = keep<UserLayer>(node, sizeof(UserLayer));
  MIDGE_TRY(node.loader().memory_status());
  *layer = UserLayer();
  layer->context_ = &context;
  layer->kernel_ = context.kernels_.begin();
  while (compare(id_of(*layer->kernel_), id) != 0) ++layer->kernel_;
  MIDGE_TRY(layer->describe(node, stored));
  if (const size_t bytes = builtin_data_bytes(id.code); bytes != 0) {
    layer->node_.builtin_data = keep<void>(node, bytes);
    MIDGE_TRY(node.loader().memory_status());
    write_builtin_data(id.code, stored.options(), layer->node_.builtin_data);
  }

  fill_view(context);
  Status status = layer->call_prepare(node);
  if (status == Status::kOk) status = layer->emit(node);
  if (status == Status::kOk && loader.last_step()) {
    layer->next_ = context.first_layer_;
    context.first_layer_ = layer;
    context.has_free_ = context.has_free_ || layer->kernel_->free != nullptr;
  } else if (layer->kernel_->free != nullptr) {
    // The load has failed or only measures, so this layer will never run.
    layer->kernel_->free(&context.view_, layer->node_.user_data);
  }
  context.current_ = nullptr;
  return status;
}

void UserLayer::report_error(TfLiteContext* self, const char* format, ...) {
  va_list args;
  va_start(args, format);
  tflite::ErrorReporter* reporter = tflite::GetMicroContext(self)->reporter_;
  if (reporter != nullptr) {
    reporter->Report(format, args);
  } else {
    VMicroPrintf(format, args);
  }
  va_end(args);
}

void UserLayer::fill_view(tflite::MicroContext& context) {
  using tflite::GetMicroContext;
  TfLiteContext& view = context.view_;
  view.impl_ = &context;
  view.ReportError = report_error;
  view.GetTensor = [](const TfLiteContext* self, int tensor) {
    return GetMicroContext(self)->AllocateTempTfLiteTensor(tensor);
  };
  view.GetEvalTensor = [](const TfLiteContext* self, int tensor) {
    return GetMicroContext(self)->GetEvalTensor(tensor);
  };
  view.AllocatePersistentBuffer = [](TfLiteContext* self, size_t bytes) {
    return GetMicroContext(self)->AllocatePersistentBuffer(bytes);
  };
  view.RequestScratchBufferInArena = [](TfLiteContext* self, size_t bytes, int* index) {
    return GetMicroContext(self)->RequestScratchBufferInArena(bytes, index);
  };
  view.GetScratchBuffer = [](TfLiteContext* self, int index) {
    return GetMicroContext(self)->GetScratchBuffer(index);
  };
}

Status UserLayer::describe(Node& node, StoredOperator stored) {
  const int inputs = node.input_count();
  const int outputs = node.output_count();
  const int intermediates = stored.intermediates().size();
  constexpr int kMostTensors = UINT16_MAX - kMostScratchBuffers;
  MIDGE_REQUIRE(inputs + outputs <= kMostTensors, node.loader().exceeds("operands", kMostTensors));
  node_.inputs = keep_list(node, stored.inputs());
  node_.outputs = keep_list(node, stored.outputs());
  node_.intermediates = keep_list(node, stored.intermediates());
  node_.custom_initial_data = stored.custom_options().data();
  node_.custom_initial_data_size = stored.custom_options().size();
  slots_ =
      keep<TensorSlot>(node, uint64_t{sizeof(TensorSlot)} * (inputs + outputs + intermediates));
  MIDGE_TRY(node.loader().memory_status());

  for (int i = 0; i < inputs; ++i) MIDGE_TRY(describe_input(node, i));
  for (int i = 0; i < outputs; ++i)
    describe_slot(node, slots_[inputs + i], node.output(i).stored());
  for (int i = 0; i < intermediates; ++i)
    describe_slot(node, slots_[inputs + outputs + i], node.intermediate(i));
  return node.loader().memory_status();
}

Status UserLayer::describe_input(Node& node, int index) {
  const Operand input = node.input(index);
  MIDGE_REQUIRE(!is_handle(input.type()), node.bad_type(input));
  MIDGE_REQUIRE(!input.present() || input.memory().ref,
                node.unsupported("Only resolver.AddEthosU() follows Vela's plan."));
  TensorSlot& slot = slots_[index];
  describe_slot(node, slot, input.stored());
  slot.dims[0] = input.rank();
  for (int axis = 0; axis < input.rank(); ++axis) slot.dims[1 + axis] = input.dim(axis);
  slot.full.bytes = input.memory().bytes;
  if (!input.is_constant()) return Status::kOk;

  slot.full.allocation_type = kTfLiteMmapRo;
  slot.set_data(input.data());
  const int element_bytes = clamp(type_bits(input.type()) / 8, 1, 8);
  if (reinterpret_cast<uintptr_t>(input.data()) % element_bytes == 0) return Status::kOk;
  // The model lies at an odd address, and the kernel may read this as early as its prepare.
  slot.set_data(keep<void>(node, slot.full.bytes));
  MIDGE_TRY(node.loader().memory_status());
  memcpy(slot.full.data.data, input.data(), slot.full.bytes);
  return Status::kOk;
}

Status UserLayer::call_prepare(Node& node) {
  TfLiteContext* view = &context_->view_;
  context_->current_ = this;
  context_->preparing_ = &node;
  if (kernel_->init != nullptr) {
    node_.user_data = kernel_->init(view, static_cast<const char*>(node_.custom_initial_data),
                                    node_.custom_initial_data_size);
  }
  const bool prepared =
      node.loader().memory_status() == Status::kOk &&
      (kernel_->prepare == nullptr || kernel_->prepare(view, &node_) == kTfLiteOk);
  context_->preparing_ = nullptr;
  MIDGE_TRY(node.loader().memory_status());
  return prepared ? Status::kOk
                  : node.unsupported("Its kernel's prepare failed. See what that logged above.");
}

Status UserLayer::emit(Node& node) {
  const int inputs = node.input_count();
  const int count = operand_tensors() + scratch_count_;
  auto* uses = keep<OperandUse>(node, sizeof(OperandUse) * count);
  auto* operands = keep<Memory>(node, sizeof(Memory) * count);
  MIDGE_TRY(node.loader().memory_status());

  for (int i = 0; i < count; ++i) uses[i] = {1, i >= inputs};
  for (int i = 0; i < inputs; ++i)
    operands[i] = node.input(i).is_constant() ? Memory() : node.input(i).memory();
  for (int i = inputs; i < operand_tensors(); ++i) {
    TensorSlot& slot = slots_[i];
    const Operand output = node.output(i - inputs);
    Shape shape;
    for (int axis = 0; axis < slot.eval.dims->size; ++axis)
      shape.append(slot.eval.dims->data[axis]);
    MIDGE_TRY(node.define(output, shape));
    operands[i] = output;
    slot.full.bytes = operands[i].bytes;
  }
  for (int i = 0; i < scratch_count_; ++i)
    operands[operand_tensors() + i] = node.scratch(scratch_bytes_[i]);

  info_ = {run, nullptr, nullptr, uses, static_cast<uint16_t>(count), sizeof(Params)};
  const Params params = {this};
  return node.emit_erased(info_, &params, operands);
}

Outcome UserLayer::run(const void* params, const AddressMap& addresses, const Ref* operands) {
  UserLayer& layer = *static_cast<const Params*>(params)->layer;
  for (int i = 0; i < layer.operand_tensors(); ++i) {
    if (operands[i]) layer.slots_[i].set_data(addresses.at<void>(operands[i]));
  }
  layer.addresses_ = &addresses;
  layer.scratch_ = operands + layer.operand_tensors();
  tflite::MicroContext& context = *layer.context_;
  context.current_ = &layer;
  context.kernel_status_ = layer.kernel_->invoke(&context.view_, &layer.node_);
  context.current_ = nullptr;
  layer.scratch_ = nullptr;
  return context.kernel_status_ == kTfLiteOk ? Outcome::kDone : Outcome::kOutsideDomain;
}

void UserLayer::notify_all(tflite::MicroContext& context,
                           decltype(TFLMRegistration::free) TFLMRegistration::*function) {
  for (UserLayer* layer = context.first_layer_; layer != nullptr; layer = layer->next_) {
    const auto call = layer->kernel_->*function;
    if (call != nullptr) call(&context.view_, layer->node_.user_data);
  }
}

TensorSlot* UserLayer::find(int tensor) const {
  const TfLiteIntArray* const lists[] = {node_.inputs, node_.outputs, node_.intermediates};
  TensorSlot* slot = slots_;
  for (const TfLiteIntArray* list : lists) {
    for (int i = 0; i < list->size; ++i, ++slot) {
      if (list->data[i] == tensor && tensor != kTfLiteOptionalTensor) return slot;
    }
  }
  return nullptr;
}

}  // namespace midge::tflm

namespace tflite {

void* MicroContext::AllocatePersistentBuffer(size_t bytes) {
  if (preparing_ == nullptr) return nullptr;
  return midge::tflm::keep<void>(*preparing_, midge::lesser<size_t>(bytes, midge::kMaxBytes),
                                 midge::kBufferAlignment);
}

TfLiteStatus MicroContext::RequestScratchBufferInArena(size_t bytes, int* index) {
  TF_LITE_ENSURE_MSG(&view_, preparing_ != nullptr, "Request scratch buffers in prepare.");
  TF_LITE_ENSURE_MSG(&view_, current_->scratch_count_ < midge::tflm::UserLayer::kMostScratchBuffers,
                     "A node can have 12 scratch buffers. Request fewer and larger ones.");
  *index = current_->scratch_count_++;
  current_->scratch_bytes_[*index] = midge::lesser<size_t>(bytes, UINT32_MAX);
  return kTfLiteOk;
}

void* MicroContext::GetScratchBuffer(int index) {
  const bool exists = current_ != nullptr && current_->scratch_ != nullptr && index >= 0 &&
                      index < current_->scratch_count_;
  return exists ? current_->addresses_->at<void>(current_->scratch_[index]) : nullptr;
}

TfLiteEvalTensor* MicroContext::GetEvalTensor(int tensor) {
  midge::tflm::TensorSlot* slot = current_ != nullptr ? current_->find(tensor) : nullptr;
  return slot != nullptr ? &slot->eval : nullptr;
}

TfLiteTensor* MicroContext::AllocateTempTfLiteTensor(int tensor) {
  midge::tflm::TensorSlot* slot = current_ != nullptr ? current_->find(tensor) : nullptr;
  return slot != nullptr ? &slot->full : nullptr;
}

}  // namespace tflite
