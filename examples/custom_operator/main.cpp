// Adds an operator that midge does not have: TensorFlow's Sinh, which the converter writes as the
// custom operator "FlexSinh". Give it tests/models/flex_sinh/model.tflite on standard input.
#include <math.h>
#include <midge/custom.h>
#include <midge/midge.h>
#include <stdio.h>

// The kernel runs at each invocation.
struct Sinh {
  struct Params {
    int32_t count;
    MIDGE_FIELDS(count)
  };
  static void run(const Params& p, const float* input, float* output) {
    for (int32_t i = 0; i < p.count; ++i) output[i] = sinhf(input[i]);
  }
};

// This runs once, in load().
static midge::Status prepare_sinh(midge::Node& node) {
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  const midge::Operand input = node.input(0);
  const midge::Operand output = node.output(0);
  MIDGE_TRY(node.expect_type(midge::Type::kFloat32, input, output));
  MIDGE_TRY(node.define(output, input.shape()));
  return node.emit<Sinh>({input.count()}, input, output);
}

constexpr midge::Operator kOperators[] = {{"FlexSinh", prepare_sinh, midge::Scheme::kAny}};
alignas(16) static uint8_t model[4096];
alignas(16) static uint8_t arena[1024];

int main() {
  const size_t size = fread(model, 1, sizeof(model), stdin);
  midge::Interpreter net;
  midge::Status status = net.load({model, size}, kOperators, arena);
  net.input().set(0, 0.5F);
  if (status == midge::Status::kOk) status = net.invoke();
  if (status != midge::Status::kOk) {
    net.explain([](const char* text) { printf("%s", text); });
    return 1;
  }
  printf("sinh(0.5) = %.4f\n", net.output().get(0));
}
