#include "session/state.h"

#include <algorithm>
#include <string>
#include <utility>

#include "midge/accelerator.h"
#include "midge/kernels/core/cpu.h"
#include "midge/loader/load.h"
#include "midge/operators.h"
#include "session/plugin/plugin_backend.h"
#include "session/plugin/user_kernels.h"
#include "session/threads.h"

namespace midge::host {

SessionState::SessionState(Session::SharedModel bytes, SessionOptions choices,
                           std::shared_ptr<const PluginSettings> settings)
    : model(std::move(bytes)),
      options(std::move(choices)),
      plugin_settings(settings ? std::move(settings) : std::make_shared<PluginSettings>()) {
  const auto has_null = [](const auto& list) {
    return std::find(list.begin(), list.end(), nullptr) != list.end();
  };
  if (!model) throw Error("The model is a null pointer. Pass the bytes of a .tflite file.");
  if (has_null(options.delegates) || has_null(options.accelerators))
    throw Error("A delegate or an accelerator is a null pointer. Leave it out of the list.");
  if (options.threads < 1) throw Error("The number of threads must be at least 1.");
  if (options.threads > 1) threads = std::make_unique<Threads>(options.threads);
  for (const Operator& entry : user_operators(model_bytes(), *plugin_settings))
    options.operators.push_back(entry);
  options.operators.insert(options.operators.end(), all_operators().begin(), all_operators().end());

  const auto add_shapes = [this](const SessionOptions::Shapes& given, const char* signature) {
    for (const auto& [input, dims] : given)
      shapes.emplace_back(input, Span<const int32_t>(dims.data(), dims.size()), signature);
  };
  add_shapes(options.input_shapes, nullptr);
  for (const auto& [signature, given] : options.signature_shapes)
    add_shapes(given, signature.c_str());
}

SessionState::~SessionState() = default;

Options SessionState::load_options() const {
  Options view;
  view.kernels = options.kernels;
  view.keep = options.keep;
  view.signature = options.signature.empty() ? nullptr : options.signature.c_str();
  view.input_shapes = {shapes.data(), shapes.size()};
  view.loop_limit = options.loop_limit;
  return view;
}

Survey SessionState::make_survey() const {
  UserKernels kernels(model_bytes(), *plugin_settings, UserKernels::Purpose::kSurvey);
  const UserKernels::InUse in_use(kernels);
  return survey_model(model_bytes(), operators(), load_options());
}

void SessionState::place() {
  survey = make_survey();
  for (const std::shared_ptr<Delegate>& delegate : options.delegates) {
    plugins.push_back(
        std::make_unique<PluginBackend>(*delegate, model_bytes(), *survey, *plugin_settings));
    accelerators.push_back(plugins.back().get());
  }
  for (const auto& accelerator : options.accelerators) accelerators.push_back(accelerator.get());
  workspace.resize(Placement::workspace_bytes(model_bytes()));
  const Status status = placement.place(model_bytes(), {accelerators.data(), accelerators.size()},
                                        {workspace.data(), workspace.size()}, options.fallback,
                                        load_options().signature);
  if (status == Status::kOk) return;
  throw Error(collect_text([this](auto write, void* text) { placement.explain(write, text); }));
}

void SessionState::load(LoadListener* listener) {
  Options view = load_options();
  if (!options.delegates.empty() || !options.accelerators.empty() ||
      options.fallback == Fallback::kNone) {
    place();
    view.placement = &placement;
  }
  user_kernels =
      std::make_unique<UserKernels>(model_bytes(), *plugin_settings, UserKernels::Purpose::kRun);
  const UserKernels::InUse in_use(*user_kernels);
  arena.load(model_bytes(), loaded(), [&](Span<uint8_t> memory) {
    LoadRequest request = make_request(model_bytes(), operators(), memory, view, native_isas());
    request.sharer = threads.get();
    request.listener = listener;
    return load_model(request, loaded());
  });
}

bool SessionState::select(int subgraph) {
  const AddressMap& addresses = loaded().addresses;
  for (Ref next = loaded().first_entry; next; next = addresses.at<Entry>(next)->next) {
    if (addresses.at<Entry>(next)->subgraph != subgraph) continue;
    loaded().selected = next;
    return true;
  }
  return false;
}

const TfLiteTensor* SessionState::dynamic_output(int subgraph, int index) const {
  for (const auto& plugin : plugins) {
    if (const TfLiteTensor* tensor = plugin->dynamic_output(subgraph, index)) return tensor;
  }
  return user_kernels->dynamic_output(subgraph, index);
}

PlacementReport SessionState::report() const {
  const Survey surveyed = survey ? *survey : make_survey();
  PlacementReport report;
  for (const auto& [subgraph, graph] : surveyed.graphs) {
    for (const auto& [index, layer] : graph.layers) {
      LayerPlacement entry = {subgraph, index, layer.name, "", -1, std::nullopt, ""};
      if (graph.stand_ins.count(index) == 0) entry.macs = layer.macs;
      const LayerPlace place = placement.where({subgraph, index});
      if (place.accelerator != nullptr) {
        entry.accelerator = place.accelerator->name();
        entry.partition = place.partition;
      } else if (layer.name == "ethos-u") {
        // An operator, but one that only calls the driver.
        entry.accelerator = "Ethos-U";
      } else {
        entry.reason = accelerators.empty() ? "no accelerator is attached" : place.reason;
      }
      report.layers.push_back(std::move(entry));
    }
  }
  return report;
}

StateUse SessionState::use_of_state() const {
  if (!interpreter.loaded_.first_state) return StateUse::kNone;  // That saves another load.
  return state_use(model_bytes(), operators(), load_options());
}

std::vector<Span<uint8_t>> state_of(Session& session) {
  const LoadedModel& loaded = SessionState::of(session).loaded();
  std::vector<Span<uint8_t>> pieces;
  for (Ref next = loaded.first_state; next;) {
    auto* header = loaded.addresses.at<StateHeader>(next);
    pieces.emplace_back(reinterpret_cast<uint8_t*>(header + 1), header->bytes);
    next = header->next;
  }
  return pieces;
}

void select_subgraph(Session& session, int subgraph) {
  if (SessionState::of(session).select(subgraph)) return;
  throw Error("Subgraph " + std::to_string(subgraph) + " is not a loaded signature.");
}

}  // namespace midge::host
