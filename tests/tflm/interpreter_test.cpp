#include <algorithm>
#include <memory>

#include "fixture.h"
#include "tensorflow/lite/micro/all_ops_resolver.h"
#include "tensorflow/lite/micro/micro_error_reporter.h"
#include "tensorflow/lite/micro/micro_profiler.h"
#include "tensorflow/lite/micro/recording_micro_interpreter.h"

namespace {

using testing::HasSubstr;
using testing::Not;
using tflite::MicroAllocator;
using tflite::MicroInterpreter;
using Bytes = std::vector<uint8_t>;

class Interpreter : public TflmTest {
 protected:
  // The outputs for inputs that are valid in every type.
  static Bytes run(MicroInterpreter& interpreter) {
    TfLiteTensor* input = interpreter.input(0);
    for (size_t i = 0; i < input->bytes; ++i) input->data.uint8[i] = 56 + i * i % 7;
    EXPECT_EQ(interpreter.Invoke(), kTfLiteOk) << log;
    const TfLiteTensor* output = interpreter.output(0);
    return {output->data.uint8, output->data.uint8 + output->bytes};
  }

  Bytes run_alone(const tflite::Model* which) {
    Bytes own(arena.size());
    MicroInterpreter interpreter(which, all, own.data(), own.size());
    return run(interpreter);
  }

  static size_t advised_bytes() { return std::stoul(log.substr(log.rfind("Make it ") + 8)); }

  const tflite::Model* keyword = model("keyword_int8");
  tflite::AllOpsResolver all;
};

tflite::MicroMutableOpResolver<4> speech_resolver() {
  tflite::MicroMutableOpResolver<4> resolver;
  resolver.AddDepthwiseConv2D();
  resolver.AddFullyConnected();
  resolver.AddSoftmax();
  resolver.AddReshape();
  return resolver;
}

TEST_F(Interpreter, NamesTheLineAndTheSizeForAMissingOperatorAndSurvivesBeingUsed) {
  // This resolver is gone by the next line.
  MicroInterpreter interpreter(keyword, speech_resolver(), arena.data(), arena.size());
  EXPECT_EQ(interpreter.AllocateTensors(), kTfLiteError);
  EXPECT_EQ(log,
            "The model needs operators that the resolver lacks. Add these lines:\r\n"
            "  resolver.AddConv2D();  // CONV_2D\r\n"
            "and declare the resolver as tflite::MicroMutableOpResolver<5>.\r\n");
  ASSERT_EQ(interpreter.input(0)->bytes, 250U);
  memset(interpreter.input(0)->data.int8, 1, 250);
  EXPECT_EQ(interpreter.Invoke(), kTfLiteError);
  EXPECT_EQ(interpreter.Reset(), kTfLiteError);
  log.clear();
  EXPECT_EQ(interpreter.Invoke(), kTfLiteError);
  EXPECT_EQ(log, "");
}

TEST_F(Interpreter, CanBeMovedBeforeItAllocates) {
  auto first = std::make_unique<MicroInterpreter>(keyword, all, arena.data(), arena.size());
  MicroInterpreter second(std::move(*first));
  EXPECT_EQ(first->AllocateTensors(), kTfLiteError);
  first.reset();
  EXPECT_EQ(run(second), run_alone(keyword));
}

TEST_F(Interpreter, GoesOnWaitingForOperatorsAfterAMove) {
  tflite::MicroMutableOpResolver<5> resolver;
  auto first = std::make_unique<MicroInterpreter>(keyword, resolver, arena.data(), arena.size());
  MicroInterpreter second(std::move(*first));
  first.reset();
  resolver.AddConv2D();
  resolver.AddDepthwiseConv2D();
  resolver.AddFullyConnected();
  resolver.AddSoftmax();
  resolver.AddReshape();
  EXPECT_EQ(run(second), run_alone(keyword));
}

TEST_F(Interpreter, SaysThatItCannotBeMovedAfterItAllocates) {
  MicroInterpreter first(keyword, all, arena.data(), arena.size());
  ASSERT_EQ(first.AllocateTensors(), kTfLiteOk);
  MicroInterpreter second(std::move(first));
  EXPECT_EQ(second.Invoke(), kTfLiteError);
  EXPECT_THAT(log, HasSubstr("cannot be moved after AllocateTensors()"));
}

TEST_F(Interpreter, TakesAnAllocatorThatWasGivenAReporter) {
  struct Counter : tflite::ErrorReporter {
    int Report(const char* /*format*/, va_list /*args*/) override { return ++lines; }
    int lines = 0;
  } reporter;
  EXPECT_EQ(MicroAllocator::Create(arena.data(), 8, &reporter), nullptr);
  EXPECT_EQ(reporter.lines, 1);
  EXPECT_EQ(log, "");
  MicroAllocator* allocator = MicroAllocator::Create(arena.data(), arena.size(), &reporter);
  MicroInterpreter interpreter(keyword, all, allocator, &reporter);
  EXPECT_EQ(run(interpreter), run_alone(keyword));
}

TEST_F(Interpreter, GivesTheArenasTotals) {
  tflite::RecordingMicroInterpreter interpreter(keyword, all, arena.data(), arena.size());
  ASSERT_EQ(interpreter.AllocateTensors(), kTfLiteOk);
  const tflite::RecordingSingleArenaBufferAllocator* totals =
      interpreter.GetMicroAllocator().GetSimpleMemoryAllocator();
  EXPECT_EQ(totals->GetUsedBytes(), interpreter.arena_used_bytes());
  EXPECT_GE(totals->GetNonPersistentUsedBytes(), interpreter.input(0)->bytes);
  EXPECT_EQ(totals->GetPersistentUsedBytes() + totals->GetNonPersistentUsedBytes(),
            totals->GetUsedBytes());
}

TEST_F(Interpreter, NamesEveryMissingOperatorAtOnce) {
  tflite::MicroMutableOpResolver<1> resolver;
  resolver.AddSoftmax(tflite::Register_SOFTMAX_INT16());
  MicroInterpreter interpreter(keyword, resolver, arena.data(), arena.size());
  EXPECT_EQ(interpreter.Invoke(), kTfLiteError);
  for (const char* part : {"resolver.AddConv2D()", "resolver.AddFullyConnected()",
                           "resolver.AddReshape()", "leaves out int8", "Resolver<4>"}) {
    EXPECT_THAT(log, HasSubstr(part));
  }
  EXPECT_THAT(log, Not(HasSubstr("ersion")));
}

TEST_F(Interpreter, TakesOperatorsThatAreAddedLateFromAResolverThatThenDies) {
  auto resolver = std::make_unique<tflite::MicroMutableOpResolver<4>>();
  { MicroInterpreter abandoned(keyword, *resolver, nullptr, size_t{0}); }
  MicroInterpreter interpreter(keyword, *resolver, arena.data(), arena.size(), nullptr);
  resolver->AddConv2D(tflite::Register_CONV_2D_INT8());
  resolver->AddBuiltin(tflite::BuiltinOperator_SOFTMAX, tflite::ops::micro::Register_SOFTMAX());
  resolver->AddFullyConnected();
  resolver->AddReshape();
  resolver.reset();
  EXPECT_EQ(run(interpreter), run_alone(keyword));
  EXPECT_EQ(log, "");
}

TEST_F(Interpreter, AResolverRefusesARepeatAndOneTooMany) {
  auto resolver = speech_resolver();
  EXPECT_EQ(resolver.AddSoftmax(), kTfLiteError);
  EXPECT_THAT(log, HasSubstr("SOFTMAX was not added: the resolver has it already"));
  EXPECT_EQ(resolver.AddConv2D(), kTfLiteError);
  EXPECT_THAT(log, HasSubstr("CONV_2D was not added: the resolver is full"));
  EXPECT_EQ(resolver.GetRegistrationLength(), 4U);
  EXPECT_EQ(resolver.FindOp(tflite::BuiltinOperator_CONV_2D), nullptr);
}

TEST_F(Interpreter, AsksForAnArenaThatWorksAtAnyAlignment) {
  for (const bool shared : {false, true}) {
    const auto load = [&](size_t offset, size_t size) {
      Bytes block(offset + size);
      uint8_t* start = block.data() + offset;
      if (!shared) return MicroInterpreter(keyword, all, start, size).AllocateTensors();
      return MicroInterpreter(keyword, all, MicroAllocator::Create(start, size)).AllocateTensors();
    };
    ASSERT_EQ(load(0, 1024), kTfLiteError);
    const size_t aligned = advised_bytes();
    EXPECT_EQ(load(0, aligned), kTfLiteOk);
    EXPECT_EQ(load(0, aligned - 1), kTfLiteError);
    ASSERT_EQ(load(7, 1024), kTfLiteError);
    for (size_t offset = 0; offset < 16; ++offset)
      EXPECT_EQ(load(offset, advised_bytes()), kTfLiteOk);
    for (size_t size = 0; size < aligned; size += 8) EXPECT_EQ(load(1, size), kTfLiteError);
  }
}

TEST_F(Interpreter, RefusesWhatIsNoModel) {
  const uint8_t zeros[16] = {};
  EXPECT_EQ(tflite::GetModel(zeros)->version(), 0U);
  for (const uint8_t* bytes : {zeros, static_cast<const uint8_t*>(nullptr)}) {
    log.clear();
    MicroInterpreter interpreter(tflite::GetModel(bytes), all, arena.data(), arena.size());
    EXPECT_EQ(interpreter.Invoke(), kTfLiteError);
    EXPECT_THAT(log, HasSubstr("not a .tflite model"));
    EXPECT_EQ(interpreter.input(0), nullptr);
  }
}

TEST_F(Interpreter, DescribesItsTensors) {
  MicroInterpreter interpreter(keyword, all, arena.data(), arena.size());
  ASSERT_EQ(interpreter.AllocateTensors(), kTfLiteOk);
  const TfLiteIntArray* dims = interpreter.input(0)->dims;
  EXPECT_THAT(std::vector<int>(dims->data, dims->data + dims->size),
              testing::ElementsAre(1, 25, 10, 1));
  const TfLiteTensor* output = interpreter.output(0);
  EXPECT_STREQ(TfLiteTypeGetName(output->type), "INT8");
  EXPECT_STREQ(TfLiteTypeGetName(static_cast<TfLiteType>(-1)), "Unknown type");
  EXPECT_EQ(output->params.scale, 1.0F / 256);
  EXPECT_EQ(output->params.zero_point, -128);
  const auto* affine = static_cast<TfLiteAffineQuantization*>(output->quantization.params);
  EXPECT_EQ(affine->scale->data[0], 1.0F / 256);
  EXPECT_EQ(affine->zero_point->data[0], -128);
  EXPECT_EQ(interpreter.typed_output_tensor<int8_t>(0), output->data.int8);
  EXPECT_EQ(interpreter.typed_output_tensor<float>(0), nullptr);
  EXPECT_EQ(interpreter.tensor(interpreter.outputs().Get(0)), output);
  EXPECT_EQ(interpreter.output(1), nullptr);
  EXPECT_EQ(interpreter.GetTensor(0), nullptr);
}

TEST_F(Interpreter, CanPreserveEveryTensor) {
  MicroInterpreter interpreter(keyword, all, arena.data(), arena.size(), nullptr, nullptr, true);
  EXPECT_EQ(run(interpreter), run_alone(keyword));
  const TfLiteEvalTensor* input = interpreter.GetTensor(interpreter.inputs()[0]);
  for (size_t i = 0; i < 250; ++i) ASSERT_EQ(input->data.uint8[i], 56 + i * i % 7);
  EXPECT_EQ(interpreter.GetTensor(static_cast<int>(interpreter.tensors_size())), nullptr);
}

TEST_F(Interpreter, ModelsShareAnAllocatorAndKeepTheirState) {
  const tflite::Model* lstm = model("stateful_lstm");
  Bytes own(arena.size()), buffers(arena.size());
  for (const bool separate : {false, true}) {
    MicroAllocator* allocator = separate ? MicroAllocator::Create(arena.data(), arena.size(),
                                                                  buffers.data(), buffers.size())
                                         : MicroAllocator::Create(arena.data(), arena.size());
    MicroInterpreter alone(lstm, all, own.data(), own.size());
    MicroInterpreter first(lstm, all, allocator), second(keyword, all, allocator);
    for (int turn = 0; turn < 3; ++turn) {
      EXPECT_EQ(run(first), run(alone));
      EXPECT_EQ(run(second), run_alone(keyword));
    }
  }
}

TEST_F(Interpreter, ResetsItsState) {
  MicroInterpreter interpreter(model("stateful_lstm"), all, arena.data(), arena.size());
  const Bytes fresh = run(interpreter);
  EXPECT_NE(run(interpreter), fresh);
  ASSERT_EQ(interpreter.Reset(), kTfLiteOk);
  EXPECT_EQ(run(interpreter), fresh);
}

TEST_F(Interpreter, ResourceVariablesFitInAKilobyteAndReset) {
  uint8_t small[1024];
  auto* variables =
      tflite::MicroResourceVariables::Create(MicroAllocator::Create(small, sizeof(small)), 20);
  ASSERT_NE(variables, nullptr);
  MicroInterpreter interpreter(model("resource_variable"), all, arena.data(), arena.size(),
                               variables);
  const Bytes fresh = run(interpreter);
  EXPECT_NE(run(interpreter), fresh);
  variables->ResetAll();
  EXPECT_EQ(run(interpreter), fresh);
  EXPECT_NE(run(interpreter), fresh);
}

TEST_F(Interpreter, ResourceVariablesAreReadAndAssignedByName) {
  uint8_t small[1024];
  auto* variables =
      tflite::MicroResourceVariables::Create(MicroAllocator::Create(small, sizeof(small)), 1);
  MicroInterpreter interpreter(model("resource_variable"), all, arena.data(), arena.size(),
                               variables);
  float values[4] = {1, 2, 3, 4};
  EXPECT_EQ(variables->Assign(0, sizeof(values), values), kTfLiteError);
  EXPECT_THAT(log, HasSubstr("Call AllocateTensors() first"));

  // The model adds its input to the variable, and gives the sum.
  const auto add = [&](float value) {
    std::fill_n(interpreter.input(0)->data.f, 4, value);
    EXPECT_EQ(interpreter.Invoke(), kTfLiteOk);
    return interpreter.output(0)->data.f[3];
  };
  add(0);
  ASSERT_EQ(variables->CreateIdIfNoneFound("", "Variable"), 0);
  ASSERT_EQ(variables->Assign(0, sizeof(values), values), kTfLiteOk);
  EXPECT_EQ(add(10), 14);
  TfLiteEvalTensor copy = {{}, interpreter.output(0)->dims, kTfLiteFloat32};
  copy.data.f = values;
  ASSERT_EQ(variables->Read(0, &copy), kTfLiteOk);
  EXPECT_THAT(values, testing::ElementsAre(11, 12, 13, 14));
  variables->ResetAll();
  ASSERT_EQ(variables->Read(0, &copy), kTfLiteOk);
  EXPECT_THAT(values, testing::Each(0));

  EXPECT_EQ(variables->Assign(0, 4, values), kTfLiteError);
  EXPECT_THAT(log, HasSubstr("has 16 bytes, not 4"));
  EXPECT_EQ(variables->Read(1, &copy), kTfLiteError);
  EXPECT_EQ(variables->CreateIdIfNoneFound("other", "Variable"), -1);
}

TEST_F(Interpreter, ResourceVariablesCountInTheOrderOfTheirFirstHandlesAndCanBeShared) {
  uint8_t small[1024];
  auto* variables =
      tflite::MicroResourceVariables::Create(MicroAllocator::Create(small, sizeof(small)), 2);
  Bytes own(arena.size());
  MicroInterpreter first(model("resource_variable"), all, own.data(), own.size(), variables);
  MicroInterpreter second(model("stateful_lstm"), all, arena.data(), arena.size(), variables);
  const Bytes fresh[] = {run(first), run(second)};
  EXPECT_EQ(variables->CreateIdIfNoneFound(nullptr, "sequential_2/lstm/rnn_state_1"), 0);
  EXPECT_EQ(variables->CreateIdIfNoneFound(nullptr, "sequential_2/lstm/rnn_state"), 1);
  EXPECT_EQ(variables->Assign(2, 0, small), kTfLiteError);
  EXPECT_THAT(log, HasSubstr("variable 2 does not exist"));
  variables->ResetAll();
  EXPECT_EQ(run(first), fresh[0]);
  EXPECT_EQ(run(second), fresh[1]);
}

TEST_F(Interpreter, RefusesToResetATensorThatIsNoVariable) {
  MicroInterpreter interpreter(keyword, all, arena.data(), arena.size());
  for (const int tensor : {0, -1, 1000})
    EXPECT_EQ(interpreter.ResetVariableTensor(tensor), kTfLiteError);
  EXPECT_EQ(interpreter.ResetVariableTensor(0, 5), kTfLiteError);
  EXPECT_THAT(log, HasSubstr("Subgraph 5 has no variable tensor 0"));
}

TEST_F(Interpreter, TakesDecompressionMemoryOnlyBeforeTheLoad) {
  const tflite::MicroContext::AlternateMemoryRegion region = {arena.data(), 1024};
  MicroInterpreter interpreter(keyword, all, arena.data() + 1024, arena.size() - 1024);
  EXPECT_EQ(interpreter.SetDecompressionMemory(&region, 1), kTfLiteOk);
  EXPECT_EQ(run(interpreter), run_alone(keyword));
  EXPECT_EQ(interpreter.SetDecompressionMemory(&region, 1), kTfLiteError);
}

TEST_F(Interpreter, ProfilesAndRecords) {
  const auto profiler = std::make_unique<tflite::MicroProfiler>();
  auto* recorder = tflite::RecordingMicroAllocator::Create(arena.data(), arena.size());
  tflite::RecordingMicroInterpreter interpreter(
      keyword, all, recorder, tflite::MicroResourceVariables::Create(recorder, 24), profiler.get());
  run(interpreter);
  profiler->LogCsv();
  EXPECT_THAT(log, testing::ContainsRegex("0,CONV_2D,.*1,CONV_2D,.*,SOFTMAX,"));
  log.clear();
  profiler->LogTicksPerTagCsv();
  EXPECT_THAT(log, HasSubstr("CONV_2D, "));
  EXPECT_EQ(log.find("CONV_2D"), log.rfind("CONV_2D"));

  const auto& allocator = interpreter.GetMicroAllocator();
  EXPECT_EQ(allocator.GetRecordedAllocation(tflite::RecordedAllocationType::kOpData).count, 1U);
  allocator.PrintAllocations();
  EXPECT_THAT(log, HasSubstr("in use: " + std::to_string(interpreter.arena_used_bytes())));
}

TEST_F(Interpreter, AnErrorReporterGetsTheMessages) {
  struct Counter : tflite::ErrorReporter {
    int Report(const char* /*format*/, va_list /*args*/) override { return ++lines; }
    int lines = 0;
  } reporter;
  tflite::MicroMutableOpResolver<0> resolver(&reporter);
  resolver.AddAbs();
  EXPECT_EQ(reporter.lines, 1);
  const auto profiler = std::make_unique<tflite::MicroProfiler>();
  MicroInterpreter(keyword, all, arena.data(), 1024, &reporter, profiler.get()).AllocateTensors();
  MicroInterpreter(keyword, all, arena.data(), 1024, &reporter, nullptr).AllocateTensors();
  EXPECT_EQ(reporter.lines, 3);
  EXPECT_EQ(log, "");
}

}  // namespace
