// In these patterns @ stands for the start of a layer's macros, $ for that of its arrays, # for
// that of its constants, and ~ for the bits in an element of its input.
#include "extract/routines.h"

#include <fmt/core.h>

namespace midge::host {
namespace {

std::string constant(const char* type, const char* name, const char* fields) {
  return fmt::format("static const cmsis_nn_{} #{} = {{\n    {}}};\n", type, name, fields);
}

std::string dims(const char* name, const char* sizes) { return constant("dims", name, sizes); }

std::string image_dims(const char* filter) {
  return dims("input_dims", "@INPUT_BATCHES, @INPUT_H, @INPUT_W, @IN_CH") +
         dims("filter_dims", filter) +
         dims("output_dims", "@INPUT_BATCHES, @OUTPUT_H, @OUTPUT_W, @OUT_CH");
}

std::string dense_dims(const char* filter) {
  return dims("input_dims", "@INPUT_BATCHES, 1, 1, @IN_CH") + dims("filter_dims", filter) +
         dims("output_dims", "@INPUT_BATCHES, 1, 1, @OUT_CH");
}

std::string bias_dims() { return dims("bias_dims", "1, 1, 1, @OUT_CH"); }

// CMSIS-NN only reads these arrays, though it does not declare them const.
std::string channel_quantization() {
  return constant("per_channel_quant_params", "quantization",
                  "(int32_t*)$output_mult,\n    (int32_t*)$output_shift");
}

std::string tensor_quantization() {
  return constant("per_tensor_quant_params", "quantization", "@OUTPUT_MULTIPLIER, @OUTPUT_SHIFT");
}

// `more` is the fields that only this type has.
std::string window_params(const char* type, const std::string& more = "") {
  const std::string fields = R"(.input_offset = @INPUT_OFFSET,
    .output_offset = @OUTPUT_OFFSET,
    .stride = {@STRIDE_W, @STRIDE_H},
    .padding = {@PAD_W, @PAD_H},
    .dilation = {@DILATION_W, @DILATION_H},
    .activation = {@OUT_ACTIVATION_MIN, @OUT_ACTIVATION_MAX})" +
                             (more.empty() ? "" : ",\n    " + more);
  return constant(type, "params", fields.c_str());
}

std::string filter_call(const std::string& function, const char* contexts = "scratch",
                        const char* bias = "$bias") {
  return fmt::format(R"(  return {}(
      {}, &#params, &#quantization, &#input_dims, input,
      &#filter_dims, $weights,
      &#bias_dims, {}, &#output_dims, output);
)",
                     function, contexts, bias);
}

std::string filter_scratch(const std::string& function) {
  return function +
         "_get_buffer_size(\n      &#params, &#input_dims, &#filter_dims, &#output_dims)";
}

RoutineText conv(const std::string& shapes, bool is_int16) {
  std::string constants =
      window_params("conv_params") + channel_quantization() + shapes + bias_dims();
  if (is_int16) {
    constants += constant("bias_data", "bias", "$bias,\n    sizeof($bias[0]) == sizeof(int32_t)");
  }
  return {constants, filter_scratch("arm_convolve_wrapper_s~"),
          filter_call("arm_convolve_wrapper_s~", "scratch", is_int16 ? "&#bias" : "$bias")};
}

RoutineText depthwise() {
  return {window_params("dw_conv_params", ".ch_mult = @CH_MULT") + channel_quantization() +
              image_dims("1, @FILTER_H, @FILTER_W, @OUT_CH") + bias_dims(),
          filter_scratch("arm_depthwise_conv_wrapper_s~"),
          filter_call("arm_depthwise_conv_wrapper_s~")};
}

RoutineText dense(const char* function, const std::string& quantization, bool is_int16) {
  const char* const sums =
      R"(  // On Helium the function starts from the sum of each row of weights.
  if (arm_fully_connected_s8_get_buffer_size(&#filter_dims) > 0) {
    arm_vector_sum_s8((int32_t*)scratch->buf, @IN_CH, @OUT_CH,
                      $weights, @INPUT_OFFSET,
                      @FILTER_OFFSET, $bias);
  }
)";
  return {constant("fc_params", "params", R"(.input_offset = @INPUT_OFFSET,
    .filter_offset = @FILTER_OFFSET,
    .output_offset = @OUTPUT_OFFSET,
    .activation = {@OUT_ACTIVATION_MIN, @OUT_ACTIVATION_MAX})") +
              quantization + dense_dims("@IN_CH, 1, 1, @OUT_CH") + bias_dims(),
          "arm_fully_connected_s~_get_buffer_size(&#filter_dims)",
          (is_int16 ? "" : sums) + filter_call(function)};
}

RoutineText transpose_conv() {
  const std::string reversed_bytes =
      "arm_transpose_conv_s8_get_reverse_conv_buffer_size(\n"
      "      &#params, &#input_dims, &#filter_dims)";
  const std::string work_bytes = filter_scratch("arm_transpose_conv_s8");
  return {window_params("transpose_conv_params",
                        ".padding_offsets = {@PAD_X_WITH_OFFSET - @PAD_X,\n"
                        "                        @PAD_Y_WITH_OFFSET - @PAD_Y}") +
              channel_quantization() + image_dims("@OUT_CH, @FILTER_H, @FILTER_W, @IN_CH") +
              bias_dims(),
          work_bytes + " + " + reversed_bytes,
          "  const cmsis_nn_context work = {scratch->buf, " + work_bytes + "};\n" +
              "  const cmsis_nn_context reversed = {(int8_t*)work.buf + work.size, " +
              reversed_bytes + "};\n" +
              filter_call("arm_transpose_conv_wrapper_s8", "&work, &reversed")};
}

RoutineText pool(const char* function, const char* scratch_bytes) {
  return {constant("pool_params", "params", R"(.stride = {@STRIDE_W, @STRIDE_H},
    .padding = {@PAD_W, @PAD_H},
    .activation = {@OUT_ACTIVATION_MIN, @OUT_ACTIVATION_MAX})") +
              image_dims("1, @FILTER_H, @FILTER_W, 1"),
          scratch_bytes,
          fmt::format("  return {}(scratch, &#params, &#input_dims, input,\n"
                      "      &#filter_dims, &#output_dims, output);\n",
                      function)};
}

RoutineText softmax_8(const char* function) {
  return {"", "",
          fmt::format(R"(  {}(input, @NUM_ROWS, @ROW_SIZE, @MULT,
      @SHIFT, @DIFF_MIN, output);
  return ARM_CMSIS_NN_SUCCESS;
)",
                      function)};
}

RoutineText softmax_16() {
  return {constant("softmax_lut_s16", "tables", "$exp_lut, $one_by_one_lut"), "",
          R"(  return arm_softmax_s16(input, @NUM_ROWS, @ROW_SIZE, @MULT,
      @SHIFT, &#tables, output);
)"};
}

RoutineText elementwise(const char* function, const char* input_arguments) {
  return {"", "",
          fmt::format(R"(  return {}(input1, input2,
      {},
      output, @OUTPUT_OFFSET, @OUTPUT_MULT, @OUTPUT_SHIFT,
      @OUT_ACTIVATION_MIN, @OUT_ACTIVATION_MAX, @DST_SIZE);
)",
                      function, input_arguments)};
}

// An int16 tensor is padded as twice as many channels of bytes.
RoutineText pad() {
  return {dims("input_dims", "@INPUT_N, @INPUT_H, @INPUT_W, @INPUT_C * sizeof(int~_t)") +
              dims("before", "@PRE_PAD_N, @PRE_PAD_H, @PRE_PAD_W, @PRE_PAD_C * sizeof(int~_t)") +
              dims("after", "@POST_PAD_N, @POST_PAD_H, @POST_PAD_W, @POST_PAD_C * sizeof(int~_t)"),
          "", R"(  return arm_pad_s8((const int8_t*)input, (int8_t*)output, @PAD_VALUE,
      &#input_dims, &#before, &#after);
)"};
}

RoutineText transpose() {
  return {"static const uint32_t #order[] = {\n    @PERM_N, @PERM_H, @PERM_W, @PERM_C};\n" +
              constant("transpose_params", "params", "4, #order") +
              dims("input_dims", "@INPUT_N, @INPUT_H, @INPUT_W, @INPUT_C") +
              dims("output_dims", "@OUTPUT_N, @OUTPUT_H, @OUTPUT_W, @OUTPUT_C"),
          "", "  return arm_transpose_s8(input, output, &#input_dims, &#output_dims, &#params);\n"};
}

RoutineText svdf(bool has_int16_state) {
  const std::string constants =
      constant("svdf_params", "params", R"(.rank = @RANK,
    .input_offset = @INPUT_OFFSET,
    .output_offset = @OUTPUT_OFFSET,
    .input_activation = {@IN_ACTIVATION_MIN, @IN_ACTIVATION_MAX},
    .output_activation = {@OUT_ACTIVATION_MIN, @OUT_ACTIVATION_MAX})") +
      constant("per_tensor_quant_params", "to_state", "@MULTIPLIER_IN, @SHIFT_1") +
      constant("per_tensor_quant_params", "to_output", "@MULTIPLIER_OUT, @SHIFT_2") +
      dims("input_dims", "@INPUT_BATCHES, @INPUT_SIZE, 1, 1") +
      dims("state_dims", "@INPUT_BATCHES, @FEATURE_BATCHES * @TIME_BATCHES, 1, 1") +
      dims("feature_dims", "@FEATURE_BATCHES, @INPUT_SIZE, 1, 1") +
      dims("time_dims", "@FEATURE_BATCHES, @TIME_BATCHES, 1, 1") + bias_dims() +
      dims("output_dims", "@INPUT_BATCHES, @OUT_CH, 1, 1");
  const std::string contexts = R"(  const cmsis_nn_context filters = {
      scratch->buf, 4 * @INPUT_BATCHES * @FEATURE_BATCHES};
  const cmsis_nn_context units = {(int8_t*)filters.buf + filters.size, 4 * @DST_SIZE};
)";
  const std::string bytes = "4 * (@INPUT_BATCHES * @FEATURE_BATCHES + @DST_SIZE)";
  const std::string arguments = R"(&filters, &units, &#params,
      &#to_state, &#to_output, &#input_dims, input, &#state_dims, state,
      &#feature_dims, $weights_feature,
      &#time_dims, $weights_time,
      &#bias_dims, $bias, &#output_dims, output);
)";
  if (has_int16_state) {
    return {constants, bytes, contexts + "  return arm_svdf_state_s16_s8(" + arguments};
  }
  return {constants, bytes + " +\n      arm_svdf_s8_get_buffer_size(&#feature_dims)",
          contexts + R"(  const cmsis_nn_context sums = {
      (int8_t*)units.buf + units.size, arm_svdf_s8_get_buffer_size(&#feature_dims)};
  // On Helium the function starts from the sum of each row of weights.
  if (sums.size > 0) {
    arm_vector_sum_s8((int32_t*)sums.buf, @INPUT_SIZE, @FEATURE_BATCHES,
                      $weights_feature, -(@INPUT_OFFSET), 0, NULL);
  }
  return arm_svdf_s8(&sums, )" +
              arguments};
}

RoutineText pattern_of(Routine routine) {
  switch (routine) {
    case Routine::kConv8:
    case Routine::kConv16:
      return conv(image_dims("@OUT_CH, @FILTER_H, @FILTER_W, @FILTER_CH"),
                  routine == Routine::kConv16);
    case Routine::kDepthwise:
      return depthwise();
    case Routine::kDense8:
    case Routine::kDense16:
      return dense("arm_fully_connected_s~", tensor_quantization(), routine == Routine::kDense16);
    case Routine::kDense8PerChannel:
      return dense("arm_fully_connected_per_channel_s8", channel_quantization(), false);
    case Routine::kDense16AsConv:
      return conv(dense_dims("@OUT_CH, 1, 1, @IN_CH"), true);
    case Routine::kTransposeConv8:
      return transpose_conv();
    case Routine::kAveragePool:
      return pool("arm_avgpool_s~", "arm_avgpool_s~_get_buffer_size(@OUTPUT_W, @IN_CH)");
    case Routine::kMaxPool:
      return pool("arm_max_pool_s~", "0");
    case Routine::kSoftmax8:
      return softmax_8("arm_softmax_s8");
    case Routine::kSoftmax8To16:
      return softmax_8("arm_softmax_s8_s16");
    case Routine::kSoftmax16:
      return softmax_16();
    case Routine::kAdd:
      return elementwise("arm_elementwise_add_s~", R"(@INPUT1_OFFSET, @INPUT1_MULT, @INPUT1_SHIFT,
      @INPUT2_OFFSET, @INPUT2_MULT, @INPUT2_SHIFT, @LEFT_SHIFT)");
    case Routine::kMultiply:
      return elementwise("arm_elementwise_mul_s~", "@INPUT1_OFFSET, @INPUT2_OFFSET");
    case Routine::kPad:
      return pad();
    case Routine::kTranspose8:
      return transpose();
    case Routine::kSvdf8:
    case Routine::kSvdf8State16:
      break;
  }
  return svdf(routine == Routine::kSvdf8State16);
}

}  // namespace

RoutineText routine_text(const ExtractedLayer& layer, const Names& names) {
  const std::map<char, std::string> meanings = {
      {'@', names.macro_prefix(layer)},
      {'$', names.array(Names::stem(layer)) + "_"},
      {'#', fmt::format("layer_{}_", layer.index)},
      {'~', std::to_string(type_bits(layer.inputs[0].type))}};
  const auto fill = [&meanings](const std::string& pattern) {
    std::string text;
    for (const char c : pattern) {
      const auto found = meanings.find(c);
      text += found != meanings.end() ? found->second : std::string(1, c);
    }
    return text;
  };
  const RoutineText pattern = pattern_of(layer.routine);
  return {fill(pattern.constants), fill(pattern.scratch_bytes), fill(pattern.body)};
}

}  // namespace midge::host
