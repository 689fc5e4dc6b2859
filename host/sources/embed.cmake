# Writes OUTPUT, the definition of embedded_sources(), from the checkout at ROOT.

set(piece_limit 16000) # MSVC takes no longer string literal, but joins several.

# Appends one file to `table`.
function(embed_text path text)
  string(APPEND table "{\"${path}\",\n")
  string(LENGTH "${text}" length)
  while(length GREATER piece_limit)
    string(SUBSTRING "${text}" 0 ${piece_limit} piece)
    string(FIND "${piece}" "\n" end REVERSE)
    if(end LESS 1)
      set(end ${piece_limit})
    endif()
    string(SUBSTRING "${text}" 0 ${end} piece)
    string(SUBSTRING "${text}" ${end} -1 text)
    string(LENGTH "${text}" length)
    string(APPEND table "R\"embedded(${piece})embedded\"\n")
  endwhile()
  set(table "${table}R\"embedded(${text})embedded\"sv},\n" PARENT_SCOPE)
endfunction()

function(embed base pattern)
  file(GLOB_RECURSE paths RELATIVE ${base} ${base}/${pattern})
  list(FILTER paths EXCLUDE REGEX "[.](txt|clang-tidy)$")
  foreach(path IN LISTS paths)
    file(READ ${base}/${path} text)
    embed_text(${path} "${text}")
  endforeach()
  set(table "${table}" PARENT_SCOPE)
endfunction()

embed(${ROOT}/device "midge/*")
embed(${ROOT}/device "tflm/*")
embed(${ROOT}/host/runner "firmware/*")

file(READ ${ROOT}/LICENSE text)
embed_text(arduino/LICENSE "${text}")
file(READ ${ROOT}/examples/arduino/Digits/Digits.ino text)
embed_text(arduino/examples/Digits/Digits.ino "${text}")
file(READ ${ROOT}/examples/digits/model.tflite bytes HEX)
string(REPEAT "." 32 line)
string(REGEX REPLACE "${line}" "\\0\n" bytes "${bytes}")
string(REGEX REPLACE "[0-9a-f][0-9a-f]" " 0x\\0," bytes "${bytes}")
embed_text(arduino/examples/Digits/model.h "alignas(16) const uint8_t kModel[] = {\n${bytes}};\n")

file(WRITE ${OUTPUT} "#include \"sources/embedded.h\"
namespace midge::host {
using namespace std::string_view_literals;
constexpr SourceFile kFiles[] = {
${table}};
Span<const SourceFile> embedded_sources() { return kFiles; }
}
")
