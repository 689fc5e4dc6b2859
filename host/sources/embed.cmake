# Writes OUTPUT, the definition of embedded_sources(), from the checkout at ROOT.

set(piece_limit 16000) # MSVC takes no longer string literal, but joins several.

function(embed base pattern)
  file(GLOB_RECURSE paths RELATIVE ${base} ${base}/${pattern})
  list(FILTER paths EXCLUDE REGEX "[.]txt$")
  foreach(path IN LISTS paths)
    file(READ ${base}/${path} text)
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
    string(APPEND table "R\"embedded(${text})embedded\"sv},\n")
  endforeach()
  set(table "${table}" PARENT_SCOPE)
endfunction()

embed(${ROOT}/device "midge/*")
embed(${ROOT}/host/runner "firmware/*")

file(WRITE ${OUTPUT} "#include \"sources/embedded.h\"
namespace midge::host {
using namespace std::string_view_literals;
constexpr SourceFile kFiles[] = {
${table}};
Span<const SourceFile> embedded_sources() { return kFiles; }
}
")
