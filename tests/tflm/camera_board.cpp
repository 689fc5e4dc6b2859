// The calls that OpenMV makes: it loads in a large trial arena, frees that before the destructor
// runs, and loads again in what was used, in an interpreter that is never destroyed.
//
// usage: tflm_camera_board MODEL INVOCATIONS
#include "streams.h"
#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
#include "tensorflow/lite/micro/micro_op_resolver.h"
#include "tensorflow/lite/schema/schema_generated.h"

namespace {

using Resolver = tflite::MicroMutableOpResolver<118>;

// Every Add method that TFLM has, written out so that the list that makes them is put to the test.
bool add_operators(Resolver& r) {
  // clang-format off
  const TfLiteStatus results[] = {
      r.AddAbs(), r.AddAdd(), r.AddAddN(), r.AddArgMax(), r.AddArgMin(), r.AddAssignVariable(),
      r.AddAveragePool2D(), r.AddBatchMatMul(), r.AddBatchToSpaceNd(), r.AddBroadcastArgs(),
      r.AddBroadcastTo(), r.AddCallOnce(), r.AddCast(), r.AddCeil(), r.AddCircularBuffer(),
      r.AddConcatenation(), r.AddConv2D(), r.AddCos(), r.AddCumSum(), r.AddDecode(), r.AddDelay(),
      r.AddDepthToSpace(), r.AddDepthwiseConv2D(), r.AddDequantize(), r.AddDetectionPostprocess(),
      r.AddDiv(), r.AddDynamicUpdateSlice(), r.AddElu(), r.AddEmbeddingLookup(), r.AddEnergy(),
      r.AddEqual(), r.AddEthosU(), r.AddExp(), r.AddExpandDims(), r.AddFftAutoScale(), r.AddFill(),
      r.AddFilterBank(), r.AddFilterBankLog(), r.AddFilterBankSpectralSubtraction(),
      r.AddFilterBankSquareRoot(), r.AddFloor(), r.AddFloorDiv(), r.AddFloorMod(), r.AddFramer(),
      r.AddFullyConnected(), r.AddGather(), r.AddGatherNd(), r.AddGreater(), r.AddGreaterEqual(),
      r.AddHardSwish(), r.AddIf(), r.AddIrfft(), r.AddL2Normalization(), r.AddL2Pool2D(),
      r.AddLeakyRelu(), r.AddLess(), r.AddLessEqual(), r.AddLog(), r.AddLogSoftmax(),
      r.AddLogicalAnd(), r.AddLogicalNot(), r.AddLogicalOr(), r.AddLogistic(), r.AddMaxPool2D(),
      r.AddMaximum(), r.AddMean(), r.AddMinimum(), r.AddMirrorPad(), r.AddMul(), r.AddNeg(),
      r.AddNotEqual(), r.AddOverlapAdd(), r.AddPCAN(), r.AddPack(), r.AddPad(), r.AddPadV2(),
      r.AddPrelu(), r.AddQuantize(), r.AddReadVariable(), r.AddReduceAll(), r.AddReduceMax(),
      r.AddReduceMin(), r.AddRelu(), r.AddRelu6(), r.AddReshape(), r.AddResizeBilinear(),
      r.AddResizeNearestNeighbor(), r.AddReverseV2(), r.AddRfft(), r.AddRound(), r.AddRsqrt(),
      r.AddSelectV2(), r.AddShape(), r.AddSin(), r.AddSlice(), r.AddSoftmax(),
      r.AddSpaceToBatchNd(), r.AddSpaceToDepth(), r.AddSplit(), r.AddSplitV(), r.AddSqrt(),
      r.AddSquare(), r.AddSquaredDifference(), r.AddSqueeze(), r.AddStacker(), r.AddStridedSlice(),
      r.AddSub(), r.AddSum(), r.AddSvdf(), r.AddTanh(), r.AddTranspose(), r.AddTransposeConv(),
      r.AddUnidirectionalSequenceLSTM(), r.AddUnpack(), r.AddVarHandle(), r.AddWhile(),
      r.AddWindow(), r.AddZerosLike(),
  };
  // clang-format on
  static_assert(sizeof(results) / sizeof(results[0]) == 118, "one for each method");
  for (const TfLiteStatus result : results) {
    if (result != kTfLiteOk) return false;
  }
  return true;
}

// 0 if the model does not load.
size_t find_arena_bytes(const tflite::Model* model, const Resolver& resolver) {
  const size_t trial_bytes = 16 << 20;
  auto* arena = static_cast<uint8_t*>(malloc(trial_bytes));
  tflite::MicroInterpreter trial(model, resolver, arena, trial_bytes);
  const bool loaded = trial.AllocateTensors() == kTfLiteOk;
  const size_t used = trial.arena_used_bytes();
  free(arena);
  return loaded ? (used + 15) / 16 * 16 + 512 : 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  RegisterDebugLogCallback([](const char* text) {
    if (strcmp(text, "\r\n") != 0) fprintf(stderr, "board: %s\n", text);
  });
  const std::vector<uint8_t> flash = read_file(argv[1]);
  const tflite::Model* model = tflite::GetModel(flash.data());

  alignas(tflite::MicroInterpreter) uint8_t collected[sizeof(tflite::MicroInterpreter)];
  tflite::MicroInterpreter* interpreter = nullptr;
  std::vector<uint8_t> arena;
  {
    Resolver resolver;
    if (!add_operators(resolver)) return 1;
    arena.resize(find_arena_bytes(model, resolver));
    if (arena.empty()) return 1;
    interpreter =
        new (collected) tflite::MicroInterpreter(model, resolver, arena.data(), arena.size());
    if (interpreter->AllocateTensors() != kTfLiteOk) return 1;
  }
  return run_streams(*interpreter, atoi(argv[2])) ? 0 : 1;
}
