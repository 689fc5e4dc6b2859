// The words for each Problem. Firmware that never asks for them links none of this.

#include "midge/base/text.h"
#include "midge/kernels/core/kernel.h"
#include "midge/loader/load.h"
#include "midge/loader/missing.h"
#include "midge/model/model.h"
#include "midge/model/schema.h"

namespace midge {
namespace {

// In these, %t is the tensor, %w and %f are Error::wanted and found, and %s is Error::text. %n
// lists the signatures, %q says how the tensor is quantised, and %b is the table of a newer field.
const char* message_for(Problem problem) {
  switch (problem) {
    case Problem::kNotTflite:
      return "This is not a .tflite model: bytes 4 to 7 should be \"TFL3\". Pass the converter's "
             "output, whole and unchanged.";
    case Problem::kDamaged:
      return "The model is damaged or cut short: a part of it lies outside its bytes. Copy it "
             "again in binary mode, and check the length that you pass.";
    case Problem::kNoSuchTensor:
      return "The model refers to tensor %f, which it does not have.";
    case Problem::kNoSuchSubgraph:
      return "The model refers to subgraph %f, which it does not have.";
    case Problem::kUnwrittenTensor:
      return "%t is needed, but nothing before gives it a value.";
    case Problem::kRewrittenTensor:
      return "%t is written although it already has a value.";
    case Problem::kShortData:
      return "%t needs %w bytes, but the model stores %f.";
    case Problem::kInputCount:
      return "It has %f inputs where %w are expected.";
    case Problem::kOutputCount:
      return "It has %f outputs where %w are expected.";
    case Problem::kRank:
      return "%t has %f dimensions where %w are expected.";
    case Problem::kShape:
      return "%t has a shape that does not fit here. If you chose the input shapes, check them.";
    case Problem::kQuantization:
      return "%t is quantised in a way that this operator cannot use: it has %q. Quantise the "
             "layer "
             "as the converter does by default, or leave it in float32.";
    case Problem::kQuantizationDetails:
      return "%t has %q, which midge cannot run. Give it one scale, or one for each channel.";
    case Problem::kQuantSpec:
      return "Its quant_spec option asks for a kind of quantised arithmetic that midge cannot run. "
             "Quantise the layer with a recipe that does not set it.";
    case Problem::kExternalBuffer:
      return "%t has its values in an external buffer, which is another file. Export the model "
             "with its weights inside the .tflite file.";
    case Problem::kNewerField:
      return "The model uses field %f of the format's %b table. That field is newer than this "
             "midge, and "
             "may change the results. Update midge, or convert with an older converter.";
    case Problem::kValue:
      return "%t holds %f, which is out of range here.";
    case Problem::kRecursion:
      return "Subgraph %f calls itself.";
    case Problem::kVersion:
      return "The model has format version %f, and midge reads version 3. Convert it again.";
    case Problem::kLimit:
      return "%t passes midge's limit of %w %s. Use smaller inputs or a smaller model.";
    case Problem::kType:
      return "%t has a type that midge cannot use here. Convert the layer to float32 or int8, and "
             "keep strings out of the model, and TensorLists out of its inputs and outputs.";
    case Problem::kOption:
      return "Its %s is %f, which midge cannot run. Change that setting of the layer.";
    case Problem::kNotConstant:
      return "%t must be known at load, but depends on the input data. Make it a constant.";
    case Problem::kVariableShape:
      return "%t has a shape that depends on the input data, so its memory cannot be planned. Give "
             "it a fixed shape, for instance by padding or masking.";
    case Problem::kUnfollowedRows:
      return "%t has a shape that depends on the input data. List the _bounded entry of the "
             "operator that makes it, or use AllOpsResolver. No accelerator can take it.";
    case Problem::kGrowingLoop:
      return "%t changes its shape from one turn of the loop to the next, so its memory cannot be "
             "planned. Give it its final shape before the loop, and fill in a part at each turn.";
    case Problem::kInconsistent:
    case Problem::kUnsupported:
    case Problem::kOptions:
    case Problem::kAcceleratorFailed:
      return "%s";
    case Problem::kNoSuchSignature:
      return "No signature of that name is loaded. The model has: %n.";
    case Problem::kNoSuchInput:
      return "A shape was given for input %f, which the model does not have.";
    case Problem::kNotPlaced:
      return "Options::placement was not made for this model and signature. Call its place() with "
             "the same ones, and check the result.";
    case Problem::kNotLoaded:
      return "No model is loaded. Call load() first.";
    default:
      return "No error.";
  }
}

const char* message_for(Outcome outcome) {
  switch (outcome) {
    case Outcome::kIndexOutOfRange:
      return "An index is out of range. Check the input values that it comes from.";
    case Outcome::kDivisionByZero:
      return "An integer was divided by zero. Check the input values that the divisor comes from.";
    case Outcome::kShapeMismatch:
      return "A size that depends on the input data differs from the one that was planned for.";
    case Outcome::kLoopLimit:
      return "The loop did not end within its limit. Check the inputs, or raise "
             "Options::loop_limit.";
    default:
      return "A value is outside what the operator is defined for. Check the input values.";
  }
}

const char* name_of(SchemaTable table) {
  static constexpr const char* kNames[] = {"Model",
                                           "OperatorCode",
                                           "SubGraph",
                                           "SignatureDef",
                                           "Tensor",
                                           "Buffer",
                                           "QuantizationParameters",
                                           "BlockwiseQuantization",
                                           "SparsityParameters",
                                           "DimensionMetadata",
                                           "Operator",
                                           "options"};
  static_assert(sizeof(kNames) / sizeof(*kNames) == static_cast<size_t>(SchemaTable::kOptions) + 1);
  return kNames[static_cast<int>(table)];
}

class Explanation {
 public:
  Explanation(const LoadedModel& loaded, TextWriter out)
      : loaded_(loaded), error_(loaded.error), file_(loaded.file), model_(file_), out_(out) {}

  void write() {
    // A load stops at its first problem, which need not be one of the operators that it lacks.
    const bool was_readable =
        error_.problem > Problem::kDamaged && error_.problem != Problem::kVersion;
    if (!loaded_.selected && was_readable)
      explain_missing_operators(model_, loaded_.operators, out_, loaded_.placement);
    if (error_.problem == Problem::kMissingOperators) return;
    if (error_.problem == Problem::kArenaTooSmall) return write_arena();
    if (error_.layer >= 0 && error_.problem != Problem::kNone) write_layer();
    expand(error_.problem == Problem::kOutcome ? message_for(static_cast<Outcome>(error_.found))
                                               : message_for(error_.problem));
    if (error_.problem > Problem::kDamaged && error_.problem <= Problem::kInconsistent) {
      out_ << " If the file was edited or damaged, convert the model again.";
    }
    out_ << "\n";
  }

 private:
  StoredTensor tensor() const {
    return error_.tensor >= 0 ? model_.subgraph(error_.subgraph).tensor(error_.tensor)
                              : StoredTensor();
  }

  void write_arena() {
    const auto needed = static_cast<int32_t>(loaded_.arena_bytes);
    if (needed == 0) {
      out_ << "The arena of " << error_.found
           << " bytes is too small even to work out what the model needs. Load it once in the "
              "largest arena that you can spare, or run `midge bench`, to be told the size.\n";
    } else if (loaded_.shared_arena_bytes != 0) {
      out_ << "The model needs an arena of " << needed << " bytes and a shared arena of "
           << static_cast<int32_t>(loaded_.shared_arena_bytes) << " bytes.\n";
    } else {
      out_ << "The arena is too small: the model needs " << needed << " bytes and was given "
           << error_.found << ". Declare it as\n  alignas(16) static uint8_t arena[" << needed
           << "];\n";
    }
  }

  void write_layer() {
    out_ << "Layer " << error_.layer;
    if (error_.subgraph != 0) out_ << " of subgraph " << int32_t{error_.subgraph};
    if (error_.problem != Problem::kDamaged) {
      const StoredOperator op = model_.subgraph(error_.subgraph).op(error_.layer);
      out_ << " (" << Untrusted{operator_name(model_.operator_id(op))} << ")";
    }
    out_ << ": ";
  }

  void write_tensor() {
    if (error_.tensor < 0) {
      out_ << (error_.problem == Problem::kLimit ? "The model" : "A tensor");
      return;
    }
    out_ << "Tensor " << error_.tensor << " (\"" << Untrusted{tensor().name()} << "\", "
         << (tensor().type() == Type::kUnknown ? "of a type newer than this midge"
                                               : type_name(tensor().type()))
         << ")";
  }

  void write_quantization() {
    const Quantization quantization = tensor().quantization();
    const int32_t scales = quantization.scales().size();
    switch (quantization.details()) {
      case Quantization::kPlain:
        if (scales > 1) {
          out_ << scales << " scales along axis " << quantization.axis() << "";
        } else {
          out_ << (scales == 0 ? "no scale" : "an unsuitable scale or zero point");
        }
        break;
      case Quantization::kCustom:
        out_ << "custom quantisation";
        break;
      case Quantization::kBlockwise:
        out_ << (scales == 0 ? "a scale for each block" : "both plain and blockwise scales");
        break;
      case Quantization::kMultiAxis:
        out_ << "multi-axis quantisation";
        break;
      default:
        out_ << "a newer kind of quantisation";
    }
  }

  void write_signatures() {
    if (model_.signature_count() == 0) out_ << "none";
    for (int32_t i = 0; i < model_.signature_count(); ++i) {
      out_ << (i > 0 ? ", " : "") << Untrusted{model_.signature(i).name()};
    }
  }

  void write_field(char letter) {
    if (letter == 't') write_tensor();
    if (letter == 'q') write_quantization();
    if (letter == 'b') out_ << name_of(static_cast<SchemaTable>(error_.wanted));
    if (letter == 'n') write_signatures();
    if (letter == 'w') out_ << error_.wanted;
    if (letter == 'f') out_ << error_.found;
    if (letter == 's') out_ << (error_.text != nullptr ? error_.text : "The accelerator failed.");
  }

  void expand(const char* message) {
    while (*message != '\0') {
      if (*message == '%') {
        write_field(message[1]);
        message += 2;
        continue;
      }
      char piece[32] = {};
      for (size_t i = 0; i + 1 < sizeof(piece) && *message != '\0' && *message != '%'; ++i) {
        piece[i] = *message++;
      }
      out_ << piece;
    }
  }

  const LoadedModel& loaded_;
  const Error& error_;
  File file_;
  Model model_;
  TextWriter out_;
};

}  // namespace

void explain_error(const LoadedModel& loaded, void (*write)(void* context, const char* text),
                   void* context) {
  Explanation(loaded, TextWriter(write, context)).write();
}

}  // namespace midge
