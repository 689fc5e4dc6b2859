# Completes the headers of include/ in the folder ${made_headers}: those that are TFLM's too, the
# list of builtin operators, and the other paths under which programs include them all.

set(tflm_include ${PROJECT_SOURCE_DIR}/device/tflm/include)
set(lite tensorflow/lite)

set(shared_headers
  midge_tflm/flat_views.h
  midge_tflm/standard_library.h
  ${lite}/core/c/builtin_op_data.h
  ${lite}/kernels/internal/compatibility.h
  ${lite}/kernels/internal/quantization_util.h
  ${lite}/kernels/internal/runtime_shape.h
  ${lite}/kernels/internal/tensor_ctypes.h
  ${lite}/portable_type_to_tflitetype.h
  ${lite}/schema/schema_generated.h
  ${lite}/schema/schema_utils.h)
foreach(header IN LISTS shared_headers)
  configure_file(${tflm_include}/${header} ${made_headers}/${header} COPYONLY)
endforeach()

# Each line is MIDGE_LITERT_BUILTIN(CONV_2D, Conv2d, 3).
file(STRINGS ${tflm_include}/${lite}/schema/schema_generated.h builtins
  REGEX "BuiltinOperator_[A-Z0-9_]+ = [0-9]+")
set(lines "")
foreach(line IN LISTS builtins)
  string(REGEX MATCH "BuiltinOperator_([A-Z0-9_]+) = ([0-9]+)" matched "${line}")
  set(name ${CMAKE_MATCH_1})
  set(code ${CMAKE_MATCH_2})
  string(REPLACE _ ";" words ${name})
  set(camel_case "")
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 first)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOLOWER "${rest}" rest)
    string(APPEND camel_case "${first}${rest}")
  endforeach()
  string(APPEND lines "MIDGE_LITERT_BUILTIN(${name}, ${camel_case}, ${code})\n")
endforeach()
file(CONFIGURE OUTPUT ${made_headers}/midge_litert/builtins.def CONTENT "${lines}")

function(forward_header path target)
  file(CONFIGURE OUTPUT ${made_headers}/${path} CONTENT "#include \"${lite}/${target}\"\n")
endfunction()

# A header under tensorflow/lite/, then its other names there.
function(name_header header)
  foreach(other IN LISTS ARGN)
    forward_header(${lite}/${other} ${header})
  endforeach()
  set(other_names ${other_names} ${ARGN} PARENT_SCOPE)
endfunction()

name_header(core/api/error_reporter.h error_reporter.h stateful_error_reporter.h stderr_reporter.h)
name_header(core/c/builtin_op_data.h builtin_op_data.h c/builtin_op_data.h)
name_header(core/c/c_api.h c/c_api.h)
name_header(core/c/c_api_experimental.h c/c_api_experimental.h)
name_header(core/c/c_api_opaque.h c/c_api_opaque.h)
name_header(core/c/c_api_types.h c/c_api_types.h)
name_header(core/c/common.h c/common.h context.h)
name_header(core/interpreter.h interpreter.h)
name_header(core/interpreter_builder.h core/model.h interpreter_builder.h model.h
  tools/gen_op_registration.h)
name_header(core/kernels/builtin_op_kernels.h kernels/builtin_op_kernels.h)
name_header(core/kernels/register.h kernels/register.h kernels/register_ref.h)
name_header(core/model_builder.h core/api/verifier.h model_builder.h)
name_header(core/signature_runner.h signature_runner.h)
name_header(kernels/internal/compatibility.h kernels/op_macros.h)
name_header(kernels/internal/tensor_ctypes.h kernels/internal/tensor.h kernels/internal/types.h)
name_header(mutable_op_resolver.h core/api/op_resolver.h op_resolver.h)
name_header(profiling/profiler.h profiling/buffered_profiler.h profiling/profile_buffer.h)
name_header(string_type.h string_util.h)
name_header(util.h context_util.h)

# LiteRT's own source has them all under tflite/.
list(FILTER shared_headers INCLUDE REGEX ^${lite}/)
list(TRANSFORM shared_headers REPLACE ^${lite}/ "")
set(all_names ${other_names} ${shared_headers})
foreach(folder IN LISTS own_headers)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder}/${lite} ${folder}/${lite}/*.h)
  list(APPEND all_names ${names})
endforeach()
foreach(name IN LISTS all_names)
  forward_header(tflite/${name} ${name})
endforeach()
