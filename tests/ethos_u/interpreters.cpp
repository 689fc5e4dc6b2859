// Usage: ethos_u_firmware MODEL ARENA_BYTES WAY SKEW, where WAY is one of those in main(), and the
// arena starts SKEW bytes into a cache line.
#include <string.h>

#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "midge/midge.h"
#include "midge/session.h"
#include "tensorflow/lite/micro/all_ops_resolver.h"
#include "tensorflow/lite/micro/kernels/ethosu.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "wire.h"

namespace {

using Bytes = midge::Span<uint8_t>;

class Native {
 public:
  Native(Bytes model, Bytes arena, const midge::Options& options) : options_(options) {
    report(net_.load({model.data(), model.size()}, midge::all_operators(), arena, options), "load");
    send_number("arena_bytes", net_.arena_bytes());
  }

  void begin_turn() const {
    for (uint8_t& byte : options_.shared_arena) byte = 0xEE;  // As another model would.
  }
  std::vector<Endpoint> inputs() { return list(net_.input_count(), &midge::Interpreter::input); }
  std::vector<Endpoint> outputs() { return list(net_.output_count(), &midge::Interpreter::output); }
  void reset() { report(net_.reset(), "reset_status"); }
  int invoke() { return explain(net_.invoke()); }

 private:
  std::vector<Endpoint> list(int count, midge::Tensor (midge::Interpreter::*tensor)(int) const) {
    std::vector<Endpoint> all;
    all.reserve(count);
    for (int i = 0; i < count; ++i)
      all.push_back({(net_.*tensor)(i).raw(), (net_.*tensor)(i).bytes()});
    return all;
  }
  int explain(midge::Status status) {
    if (status != midge::Status::kOk) net_.explain([](const char* text) { fputs(text, stderr); });
    return static_cast<int>(status);
  }
  void report(midge::Status status, const char* key) { send_number(key, explain(status)); }

  midge::Options options_;
  midge::Interpreter net_;
};

class Tflm {
 public:
  Tflm(Bytes model, Bytes arena, const tflite::MicroOpResolver& resolver)
      : net_(tflite::GetModel(model.data()), resolver, arena.data(), arena.size()) {
    send_number("load", net_.AllocateTensors());
    send_number("arena_bytes", net_.arena_used_bytes());
    net_.SetMicroExternalContext(this);
    send_address("external_context", this);
  }

  static void begin_turn() {}
  std::vector<Endpoint> inputs() {
    return list(net_.inputs_size(), &tflite::MicroInterpreter::input);
  }
  std::vector<Endpoint> outputs() {
    return list(net_.outputs_size(), &tflite::MicroInterpreter::output);
  }
  void reset() { net_.Reset(); }
  int invoke() { return net_.Invoke(); }

 private:
  std::vector<Endpoint> list(size_t count,
                             TfLiteTensor* (tflite::MicroInterpreter::*tensor)(size_t)) {
    std::vector<Endpoint> all;
    all.reserve(count);
    for (size_t i = 0; i < count; ++i)
      all.push_back({(net_.*tensor)(i)->data.data, (net_.*tensor)(i)->bytes});
    return all;
  }

  tflite::MicroInterpreter net_;
};

[[noreturn]] void run_tflm(Bytes model, Bytes arena, const std::string& way) {
  tflite::AllOpsResolver all;
  tflite::MicroMutableOpResolver<1> one;
  if (way == "tflm_add") one.AddEthosU();
  if (way == "tflm_custom") one.AddCustom(tflite::GetString_ETHOSU(), tflite::Register_ETHOSU());
  send_number("registrations", one.GetRegistrationLength());
  Tflm net(model, arena, way == "tflm" ? static_cast<tflite::MicroOpResolver&>(all) : one);
  serve(net);
}

void print_placement(const char* path) {
  const midge::host::PlacementReport report = midge::host::Session::from_file(path).placement();
  for (const midge::host::LayerPlacement& layer : report.layers)
    printf("%s,%s\n", layer.operation.c_str(), layer.accelerator.c_str());
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::string way = arguments[3];
  if (way == "placement") {
    print_placement(arguments[1]);
    return 0;
  }
  std::ifstream file(arguments[1], std::ios::binary);
  std::vector<uint8_t> stored(std::istreambuf_iterator<char>(file), {});
  const size_t skew = way == "misaligned" ? 8 : 0;
  stored.insert(stored.begin(), skew, 0);
  const Bytes model = {stored.data() + skew, stored.size() - skew};
  const size_t arena_bytes = std::stoul(arguments[2]);
  std::vector<uint8_t> memory(arena_bytes + 32, 0xEE);
  const size_t to_skew =
      (std::stoul(arguments[4]) - reinterpret_cast<uintptr_t>(memory.data())) % 32;
  const Bytes arena = {memory.data() + to_skew, arena_bytes};
  send_address("model_address", model.data());
  if (way.rfind("tflm", 0) == 0) run_tflm(model, arena, way);

  std::vector<uint8_t> shared(memory.size());
  const int32_t dims[] = {1, 4, 16, 8};
  const midge::InputShape shapes[] = {{0, dims}};
  midge::Options options;
  if (way == "shared_arena") options.shared_arena = {shared.data(), shared.size()};
  if (way == "keep_inputs") options.keep = midge::Keep::kInputs;
  if (way == "keep_everything") options.keep = midge::Keep::kEverything;
  if (way == "reshaped") options.input_shapes = shapes;
  Native net(model, arena, options);
  serve(net);
}
