#include "session.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <utility>

#include "base/text.h"
#include "midge/delegate.h"
#include "model_file.h"
#include "session/state.h"

namespace midge::python {
namespace {

using host::Session;
using InputArray = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using OutputArray = nb::ndarray<nb::c_contig, nb::device::cpu>;
using ByteView = nb::ndarray<nb::numpy, uint8_t>;
// For each bounded output: its row axis, and each sample's number of rows.
using RowCounts = std::map<int, std::pair<int, std::vector<int32_t>>>;
using InputShapes = std::map<int, std::vector<int32_t>>;

std::string signature_of(const Model& model, int subgraph) {
  for (int32_t i = 0; i < model.signature_count(); ++i) {
    if (model.signature(i).subgraph() == subgraph) return model.signature(i).name();
  }
  return "";
}

void load(Session* self, const ModelFile& file, std::optional<int> only_subgraph,
          const std::map<int, InputShapes>& shapes, Kernels kernels, Keep keep, int threads,
          std::vector<std::shared_ptr<host::Delegate>> delegates, Fallback fallback) {
  host::SessionOptions options;
  options.kernels = kernels;
  options.keep = keep;
  options.threads = threads;
  options.delegates = std::move(delegates);
  options.fallback = fallback;
  if (only_subgraph) options.signature = signature_of(file.model(), *only_subgraph);
  for (const auto& [subgraph, inputs] : shapes) {
    const bool is_first = subgraph == only_subgraph.value_or(0);
    (is_first ? options.input_shapes
              : options.signature_shapes[signature_of(file.model(), subgraph)]) = inputs;
  }
  const nb::gil_scoped_release release;
  new (self) Session(file.bytes(), std::move(options));
}

nb::tuple layout_of(const Tensor& tensor) {
  nb::list dims;
  for (int axis = 0; axis < tensor.rank(); ++axis) dims.append(tensor.dim(axis));
  return nb::make_tuple(type_name(tensor.type()), nb::tuple(dims));
}

nb::tuple endpoints(Session& session, int subgraph) {
  host::select_subgraph(session, subgraph);
  nb::list inputs;
  nb::list outputs;
  for (int i = 0; i < session.interpreter().input_count(); ++i) {
    inputs.append(layout_of(session.input(i)));
  }
  for (int i = 0; i < session.interpreter().output_count(); ++i) {
    outputs.append(layout_of(session.output(i)));
  }
  return nb::make_tuple(inputs, outputs);
}

// The view keeps the session alive.
ByteView view_of(Session& session, void* data, size_t size) {
  return ByteView(data, {size}, nb::find(session));
}

nb::object tensor(Session& session, int subgraph, int index) {
  const Tensor found = session.interpreter().tensor(index, subgraph);
  if (!found.valid()) return nb::none();
  return nb::make_tuple(
      layout_of(found), view_of(session, found.raw(), found.bytes()),
      found.is_bounded() ? nb::cast(std::pair(found.row_axis(), found.rows())) : nb::none());
}

std::vector<ByteView> state(Session& session) {
  std::vector<ByteView> views;
  for (const Span<uint8_t> piece : host::state_of(session)) {
    views.push_back(view_of(session, piece.data(), piece.size()));
  }
  return views;
}

host::StateUse state_use(Session& session) {
  const nb::gil_scoped_release release;
  return host::SessionState::of(session).use_of_state();
}

void require_copied(Status status, const Tensor& tensor) {
  if (status == Status::kOk) return;
  throw host::Error(std::string("NumPy has no array for tensor ") + host::printable(tensor.name()) +
                    ", of type " + type_name(tensor.type()) +
                    ". Give the model inputs and outputs of whole bytes.");
}

void reset(Session& session) { session.check(session.interpreter().reset()); }

void seed(Session& session, uint64_t value) { session.check(session.interpreter().seed(value)); }

// A subgraph with arrays for its inputs and outputs. Converting those and finding the tensors takes
// as long as a small model does, so a caller that keeps its arrays does it only once.
class Call {
 public:
  // Each array holds `samples` tensors, one after another.
  Call(Session& session, int subgraph, std::vector<InputArray> inputs,
       std::vector<OutputArray> outputs, size_t samples)
      : session_(session), subgraph_(subgraph), samples_(samples) {
    host::select_subgraph(session, subgraph);
    for (int i = 0; i < session.interpreter().input_count(); ++i) {
      inputs_.emplace_back(session.input(i), std::move(inputs.at(i)));
    }
    for (int i = 0; i < session.interpreter().output_count(); ++i) {
      outputs_.emplace_back(session.output(i), std::move(outputs.at(i)));
    }
  }

  RowCounts run(bool reset_each) {
    using Clock = std::chrono::steady_clock;
    // Taking the GIL back can mean a wait, so Ctrl-C is not looked for after every sample.
    constexpr auto kTimeBetweenSignals = std::chrono::milliseconds(100);
    RowCounts rows;
    for (size_t i = 0; i < outputs_.size(); ++i) {
      const Tensor& output = outputs_[i].first;
      if (output.is_bounded()) rows[static_cast<int>(i)].first = output.row_axis();
    }
    host::select_subgraph(session_, subgraph_);
    for (size_t sample = 0; sample < samples_;) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      const nb::gil_scoped_release release;
      const auto pause = samples_ > 1 ? Clock::now() + kTimeBetweenSignals : Clock::time_point();
      do {
        if (reset_each) reset(session_);
        run_sample(sample);
        for (auto& [output, counts] : rows) counts.second.push_back(outputs_[output].first.rows());
      } while (++sample < samples_ && Clock::now() < pause);
    }
    return rows;
  }

 private:
  void run_sample(size_t sample) {
    for (const auto& [tensor, array] : inputs_) {
      const size_t bytes = array.nbytes() / samples_;
      const auto* source = static_cast<const uint8_t*>(array.data()) + sample * bytes;
      require_copied(tensor.write(source, bytes), tensor);
    }
    session_.invoke();
    for (const auto& [tensor, array] : outputs_) {
      const size_t bytes = array.nbytes() / samples_;
      auto* destination = static_cast<uint8_t*>(array.data()) + sample * bytes;
      require_copied(tensor.read(destination, bytes), tensor);
    }
  }

  Session& session_;
  int subgraph_;
  size_t samples_;
  std::vector<std::pair<Tensor, InputArray>> inputs_;
  std::vector<std::pair<Tensor, OutputArray>> outputs_;
};

nb::tuple placement(const Session& session) {
  const host::PlacementReport report = session.placement();
  nb::list layers;
  for (const host::LayerPlacement& layer : report.layers) {
    layers.append(nb::make_tuple(layer.subgraph, layer.index, to_text(layer.operation.c_str()),
                                 to_text(layer.accelerator.c_str()), layer.partition, layer.macs,
                                 to_text(layer.reason.c_str())));
  }
  return nb::make_tuple(layers, report.accelerated_share(), to_text(report.text().c_str()));
}

void bind_options(nb::module_& module) {
  nb::enum_<Kernels>(module, "Kernels")
      .value("packed", Kernels::kPacked)
      .value("portable", Kernels::kPortable);
  nb::enum_<Keep>(module, "Keep")
      .value("outputs", Keep::kOutputs)
      .value("layer_tensors", Keep::kLayerTensors)
      .value("everything", Keep::kEverything);
  nb::enum_<host::StateUse>(module, "StateUse")
      .value("none", host::StateUse::kNone)
      .value("whole_sequences", host::StateUse::kWholeSequences)
      .value("streaming", host::StateUse::kStreaming)
      .value("unclear", host::StateUse::kUnclear);
  nb::enum_<Fallback>(module, "Fallback")
      .value("none", Fallback::kNone)
      .value("partial", Fallback::kPartial)
      .value("full", Fallback::kFull);
}

}  // namespace

void bind_session(nb::module_& module) {
  bind_options(module);
  nb::class_<host::Delegate>(module, "Delegate")
      .def_static("load", &host::load_delegate, nb::call_guard<nb::gil_scoped_release>());
  nb::class_<Session>(module, "Session")
      .def("__init__", &load, nb::arg("file"), nb::arg("only_subgraph").none(), nb::arg("shapes"),
           nb::arg("kernels"), nb::arg("keep"), nb::arg("threads"), nb::arg("delegates"),
           nb::arg("fallback"))
      .def("endpoints", &endpoints)
      .def("tensor", &tensor)
      .def("state", &state)
      .def("state_use", &state_use)
      .def("reset", &reset)
      .def("seed", &seed)
      .def("placement", &placement);
  nb::class_<Call>(module, "Call")
      // Without noconvert(), an output that is not contiguous would be written to a copy.
      .def(nb::init<Session&, int, std::vector<InputArray>, std::vector<OutputArray>, size_t>(),
           nb::arg("session"), nb::arg("subgraph"), nb::arg("inputs"),
           nb::arg("outputs").noconvert(), nb::arg("samples"), nb::keep_alive<1, 2>())
      .def("run", &Call::run);
}

}  // namespace midge::python
