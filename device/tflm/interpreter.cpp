// A MicroInterpreter after AllocateTensors().
#include "message.h"
#include "model_file.h"
#include "tensor_slot.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "user_layer.h"

namespace tflite {
namespace {

using midge::TextWriter;
using midge::tflm::file_of;
using midge::tflm::report;
using midge::tflm::UserLayer;

// Makes a profiler's events of the layers, and remembers the last one.
class LayerEvents final : public midge::LayerHook {
 public:
  LayerEvents(const midge::Interpreter& net, MicroProfilerInterface* profiler)
      : net_(net), profiler_(profiler) {}

  void before(midge::Layer layer) override {
    last_ = layer;
    if (profiler_ != nullptr) event_ = profiler_->BeginEvent(net_.layer_name(layer));
  }
  void after(midge::Layer /*layer*/) override {
    if (profiler_ != nullptr) profiler_->EndEvent(event_);
  }
  midge::Layer last() const { return last_; }

 private:
  const midge::Interpreter& net_;
  MicroProfilerInterface* profiler_;
  midge::Layer last_ = {};
  uint32_t event_ = 0;
};

// Gives null, for the caller to return.
decltype(nullptr) report_no_tensor(ErrorReporter* reporter, const char* kind, size_t index,
                                   size_t count) {
  report(reporter, [&](TextWriter& out) {
    out << "There is no " << kind << " " << static_cast<int32_t>(index) << ": the model has "
        << static_cast<int32_t>(count) << ", counted from 0.\n";
  });
  return nullptr;
}

}  // namespace

MicroInterpreter::~MicroInterpreter() {
  stop_waiting();
  if (context_.has_free_) UserLayer::notify_all(context_, &TFLMRegistration::free);
}

TfLiteStatus MicroInterpreter::Invoke() {
  if (AllocateTensors() != kTfLiteOk) {
    // Only once, or a loop would push the reason out of sight.
    if (!reminded_) {
      report(companions_.reporter, [](TextWriter& out) {
        out << "Invoke() does nothing, since AllocateTensors() failed. The fix is above.\n";
      });
    }
    reminded_ = true;
    return kTfLiteError;
  }
  if (const MicroResourceVariables* variables = companions_.variables;
      variables != nullptr && variables->resets_ != resets_seen_) {
    // ResetAll() has done the state that it reaches, and that may have been assigned to since.
    if (variables->states_.first() != midge::StateList(net_).first())
      static_cast<void>(net_.reset());
    reset_kernels();
  }

  LayerEvents events(net_, companions_.profiler);
  const bool watched = companions_.profiler != nullptr || !context_.kernels_.empty();
  context_.kernel_status_ = kTfLiteOk;
  if (net_.invoke(watched ? &events : nullptr) == midge::Status::kOk) {
    if (has_bounded_output_) show_true_rows();
    return kTfLiteOk;
  }

  const TfLiteStatus status = context_.kernel_status_;
  if (status == kTfLiteAbort) return status;
  report(companions_.reporter, [&](TextWriter& out) {
    if (status == kTfLiteOk) return midge::tflm::explain(net_, out);
    out << "Layer " << int32_t{events.last().index} << " ("
        << midge::Untrusted{net_.layer_name(events.last())} << "): its kernel's invoke returned "
        << int32_t{status} << ".\n";
  });
  return status == kTfLiteOk ? kTfLiteError : status;
}

void MicroInterpreter::show_true_rows() {
  for (int i = 0; i < net_.output_count(); ++i) {
    midge::tflm::take_rows(endpoints_[inputs_size() + i], net_.output(i));
  }
}

TfLiteStatus MicroInterpreter::Reset() {
  if (net_.reset() != midge::Status::kOk) return kTfLiteError;
  reset_kernels();
  return kTfLiteOk;
}

TfLiteStatus MicroInterpreter::SetRandomSeed(uint64_t seed) {
  return AllocateTensors() == kTfLiteOk && net_.seed(seed) == midge::Status::kOk ? kTfLiteOk
                                                                                 : kTfLiteError;
}

void MicroInterpreter::reset_kernels() {
  if (companions_.variables != nullptr) resets_seen_ = companions_.variables->resets_;
  UserLayer::notify_all(context_, &TFLMRegistration::reset);
}

TfLiteStatus MicroInterpreter::ResetVariableTensor(int tensor_index, int subgraph_index) {
  if (AllocateTensors() != kTfLiteOk) return kTfLiteError;
  const midge::File file = file_of(model_);
  const midge::Model model(file);
  if (!model.subgraph(subgraph_index).tensor(tensor_index).is_variable()) {
    report(companions_.reporter, [&](TextWriter& out) {
      out << "Subgraph " << int32_t{subgraph_index} << " has no variable tensor "
          << int32_t{tensor_index} << ". Reset() resets all state.\n";
    });
    return kTfLiteError;
  }
  auto number = static_cast<uint32_t>(tensor_index);
  for (int i = 0; i < subgraph_index; ++i) number += model.subgraph(i).tensor_count();
  // A subgraph that is called from several places has the tensor once for each.
  const midge::StateList states(net_);
  for (midge::StateHeader* piece = states.first(); piece != nullptr; piece = states.next(*piece)) {
    if (piece->owner == midge::Ref(midge::Region::kBuffer, number)) midge::StateList::reset(*piece);
  }
  return kTfLiteOk;
}

size_t MicroInterpreter::tensors_size() const {
  const midge::File file = file_of(model_);
  return midge::Model(file).subgraph(0).tensor_count();
}

size_t MicroInterpreter::operators_size() const {
  const midge::File file = file_of(model_);
  return midge::Model(file).subgraph(0).operator_count();
}

TfLiteTensor* MicroInterpreter::endpoint(size_t index) {
  AllocateTensors();
  return endpoints_ != nullptr ? &endpoints_[index] : nullptr;
}

TfLiteTensor* MicroInterpreter::input(size_t index) {
  if (index < inputs_size()) return endpoint(index);
  return report_no_tensor(companions_.reporter, "input", index, inputs_size());
}

TfLiteTensor* MicroInterpreter::output(size_t index) {
  if (index < outputs_size()) return endpoint(inputs_size() + index);
  return report_no_tensor(companions_.reporter, "output", index, outputs_size());
}

TfLiteTensor* MicroInterpreter::tensor(size_t index) {
  for (size_t i = 0; i < inputs_size(); ++i) {
    if (static_cast<size_t>(inputs()[i]) == index) return input(i);
  }
  for (size_t i = 0; i < outputs_size(); ++i) {
    if (static_cast<size_t>(outputs()[i]) == index) return output(i);
  }
  report(companions_.reporter, [](TextWriter& out) {
    out << "tensor() gives only inputs and outputs. Use GetTensor() for the others.\n";
  });
  return nullptr;
}

TfLiteEvalTensor* MicroInterpreter::GetTensor(int tensor_index, int subgraph_index) {
  if (!preserve_all_tensors()) {
    report(companions_.reporter, [](TextWriter& out) {
      out << "GetTensor() needs an interpreter that is constructed with preserve_all_tensors.\n";
    });
    return nullptr;
  }
  const midge::Tensor found = net_.tensor(tensor_index, subgraph_index);
  if (!found.valid()) return nullptr;
  const midge::File file = file_of(model_);
  midge::tflm::TensorSlot* slot = preserved_ + tensor_index;
  for (int i = 0; i < subgraph_index; ++i) slot += midge::Model(file).subgraph(i).tensor_count();
  slot->describe(midge::Model(file).subgraph(subgraph_index).tensor(tensor_index), nullptr);
  midge::tflm::point_at(slot->full, found);
  midge::tflm::take_rows(slot->full, found);
  slot->set_data(found.raw());
  return &slot->eval;
}

}  // namespace tflite
