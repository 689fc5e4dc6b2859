#include "model_layout.h"

namespace midge::fuzz {
namespace {

Field byte(int number) { return {number, Field::kNumber, 1}; }
Field array(int number, int width) { return {number, Field::kArray, width}; }
Field text(int number) { return array(number, 1); }

template <const Layout& kLayout>
Field table(int number, Field::Kind kind = Field::kTable) {
  return {number, kind, 4, [](const Record& /*parent*/) -> const Layout& { return kLayout; }};
}
template <const Layout& kLayout>
Field tables(int number) {
  return table<kLayout>(number, Field::kTables);
}

// Reading a narrow field as a word takes its neighbours along, which does no harm.
const Layout kNumbers = {{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}};
const Layout kArrayOfWords = {array(0, 4)};
const Layout kArrayOfHalfWords = {array(0, 2)};
const Layout kArrayOfBytes = {array(0, 1)};
const Layout kTwoNames = {text(0), text(1)};
const Layout kNameAndIndex = {text(0), {1}};

const Layout& options_layout(const Record& parent) {
  enum { kReshape = 17, kSqueeze = 30, kVarHandle = 111, kBucketize = 115 };
  const int type = parent.number(op::kOptionsType);
  if (type == kReshape || type == kSqueeze || type == kBucketize) return kArrayOfWords;
  return type == kVarHandle ? kTwoNames : kNumbers;
}

Field long_number(int number) { return {number, Field::kNumber, 8}; }

const Layout kScatter = {byte(0),        array(1, 8), array(2, 8), array(3, 8),
                         long_number(4), byte(5),     {6}};
const Layout kPad = {array(0, 8), array(1, 8), array(2, 8)};
const Layout kReduceWindow = {array(0, 8), array(1, 8), array(2, 8), array(3, 8), array(4, 8), {5}};
const Layout kGather = {array(0, 8),    array(1, 8), array(2, 8),
                        long_number(3), array(4, 8), byte(5)};

const Layout& newer_options_layout(const Record& parent) {
  switch (parent.number(op::kNewerOptionsType)) {
    case 7:
      return kScatter;
    case 10:
      return kPad;
    case 13:
      return kReduceWindow;
    case 16:
      return kGather;
    default:
      return kNumbers;
  }
}

template <int kTypeField>
const Layout& index_layout(const Record& level) {
  const int type = level.number(kTypeField);
  return type == 1 ? kArrayOfWords : type == 2 ? kArrayOfHalfWords : kArrayOfBytes;
}

const Layout kSparseLevel = {byte(0), {1},
                             byte(2), {3, Field::kTable, 4, index_layout<2>},
                             byte(4), {5, Field::kTable, 4, index_layout<4>}};
const Layout kSparsity = {array(0, 4), array(1, 4), tables<kSparseLevel>(2)};
const Layout kQuantization = {array(quantization::kScales, 4),
                              array(quantization::kZeroPoints, 8),
                              byte(quantization::kDetailsType),
                              table<kNumbers>(quantization::kDetails),
                              {quantization::kAxis}};
const Layout kTensor = {array(tensor::kShape, 4),
                        byte(tensor::kType),
                        {tensor::kBuffer},
                        text(tensor::kName),
                        table<kQuantization>(tensor::kQuantization),
                        byte(tensor::kIsVariable),
                        table<kSparsity>(tensor::kSparsity),
                        array(tensor::kOpenShape, 4)};
const Layout kOperator = {{op::kCode},
                          array(op::kInputs, 4),
                          array(op::kOutputs, 4),
                          byte(op::kOptionsType),
                          {op::kOptions, Field::kTable, 4, options_layout},
                          array(op::kCustomOptions, 1),
                          array(op::kIntermediates, 4),
                          byte(op::kNewerOptionsType),
                          {op::kNewerOptions, Field::kTable, 4, newer_options_layout}};
const Layout kGraph = {tables<kTensor>(graph::kTensors), array(graph::kInputs, 4),
                       array(graph::kOutputs, 4), tables<kOperator>(graph::kOperators)};
const Layout kCode = {byte(code::kOldNumber), text(code::kCustomName), {code::kNumber}};
const Layout kSignature = {tables<kNameAndIndex>(0), tables<kNameAndIndex>(1), text(2), {4}};
const Layout kModel = {{model::kVersion},
                       tables<kCode>(model::kCodes),
                       tables<kGraph>(model::kSubgraphs),
                       tables<kArrayOfBytes>(model::kBuffers),
                       tables<kNameAndIndex>(model::kMetadata),
                       tables<kSignature>(model::kSignatures)};

}  // namespace

const Layout& model_layout() { return kModel; }

}  // namespace midge::fuzz
