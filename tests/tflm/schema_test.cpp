#include "fixture.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
#include "tensorflow/lite/schema/schema_utils.h"

namespace {

using Bytes = std::vector<uint8_t>;

Bytes file_of(const std::string& name) {
  return read_file((MIDGE_TEST_MODELS "/" + name + "/model.tflite").c_str());
}

bool verifies(const Bytes& file, size_t size) {
  flatbuffers::Verifier verifier(file.data(), size);
  return tflite::VerifyModelBuffer(verifier);
}

using Schema = TflmTest;

TEST_F(Schema, FindsAnOperatorsRegistration) {
  const tflite::Model* keyword = model("keyword_int8");
  tflite::MicroMutableOpResolver<1> resolver;
  resolver.AddSoftmax();
  for (const tflite::OperatorCode* code : *keyword->operator_codes()) {
    const bool added = tflite::GetBuiltinCode(code) == tflite::BuiltinOperator_SOFTMAX;
    const TFLMRegistration* softmax = resolver.FindOp(tflite::BuiltinOperator_SOFTMAX);
    const TFLMRegistration* found = softmax;
    EXPECT_EQ(GetRegistrationFromOpCode(code, resolver, &found), added ? kTfLiteOk : kTfLiteError);
    EXPECT_EQ(found, added ? softmax : nullptr);
  }
  EXPECT_EQ(keyword->operator_codes()->size(), 4U);
  EXPECT_EQ(keyword->operator_codes()->Get(4), nullptr);
}

TEST_F(Schema, FindsACustomOperatorByItsName) {
  const tflite::OperatorCode* custom = nullptr;
  for (const tflite::OperatorCode* code : *model("flex_sinh")->operator_codes()) {
    if (tflite::GetBuiltinCode(code) == tflite::BuiltinOperator_CUSTOM) custom = code;
  }
  ASSERT_NE(custom, nullptr);
  tflite::MicroMutableOpResolver<1> resolver;
  const TFLMRegistration* found = nullptr;
  EXPECT_EQ(GetRegistrationFromOpCode(custom, resolver, &found), kTfLiteError);
  const TFLMRegistration kernel = tflite::Register_ABS();
  resolver.AddCustom("FlexSinh", &kernel);
  ASSERT_EQ(GetRegistrationFromOpCode(custom, resolver, &found), kTfLiteOk);
  EXPECT_EQ(custom->custom_code()->str(), found->custom_name);
}

TEST_F(Schema, ReadsATableWhoseVtableLiesBeforeTheOffsetToIt) {
  // A vtable, a list of one table, and that table, which holds a 7 in field 1.
  const int32_t words[] = {8 | 8 << 16, 4 << 16, 1, 4, 16, 7};
  using Entries = flatbuffers::Vector<flatbuffers::Offset<tflite::Metadata>>;
  const tflite::Metadata* entry = reinterpret_cast<const Entries*>(&words[2])->Get(0);
  EXPECT_EQ(entry->buffer(), 7U);
  EXPECT_EQ(entry->name(), nullptr);
}

TEST_F(Schema, VerifiesAModelButNoneThatIsCutShort) {
  for (const char* name : {"keyword_int8", "resource_variable", "two_signatures", "while_gru"}) {
    const Bytes file = file_of(name);
    EXPECT_TRUE(verifies(file, file.size())) << name;
    // The last three bytes may be padding.
    for (size_t cut = 4; cut <= file.size(); cut += 1 + cut / 16)
      EXPECT_FALSE(verifies(file, file.size() - cut)) << name << " without " << cut;
  }
}

TEST_F(Schema, VerifiesTheIdentifierAndTheInnermostVectors) {
  Bytes file = file_of("keyword_int8");
  const tflite::Tensor* input =
      tflite::GetModel(file.data())->subgraphs()->Get(0)->tensors()->Get(0);
  uint8_t& top_of_count = file[input->quantization()->scale()->Data() - 1 - file.data()];
  top_of_count = 1;
  EXPECT_FALSE(verifies(file, file.size()));
  top_of_count = 0;

  EXPECT_TRUE(tflite::ModelBufferHasIdentifier(file.data()));
  file[7] = '2';
  EXPECT_FALSE(tflite::ModelBufferHasIdentifier(file.data()));
  EXPECT_FALSE(verifies(file, file.size()));
  EXPECT_FALSE(verifies({}, 0));
}

TEST_F(Schema, StopsVerifyingAtTheLimitOnTables) {
  const Bytes file = file_of("keyword_int8");
  EXPECT_FALSE(tflite::VerifyModelBuffer({file.data(), file.size(), 64, 10}));
  EXPECT_TRUE(tflite::VerifyModelBuffer({file.data(), file.size(), 64, 1000}));
}

}  // namespace
