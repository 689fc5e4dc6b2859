// Compiles the entries that operators.def gives to one source file, which ends with
//
//   #define MIDGE_THIS_IS_source 1
//   #include "midge/ops/common/instantiate.inc"
//
// If the list names the wrong file for an operator, that file fails here for want of a definition.

// MIDGE_IF_THIS_IS(source, code) is `code` in that source, and nothing in the others. Only a macro
// that is defined as 1 turns into a comma, which makes MIDGE_SECOND take `yes` and not `no`.
#define MIDGE_COMMA_IF_1 ,
#define MIDGE_SECOND(first, second, ...) second
#define MIDGE_CHOOSE(comma, yes, no) MIDGE_EXPAND(MIDGE_SECOND(comma yes, no, unused))
#define MIDGE_CHOOSE_PASTED(value, yes, no) MIDGE_CHOOSE(MIDGE_COMMA_IF_##value, yes, no)
#define MIDGE_CHOOSE_IF(flag, yes, no) MIDGE_CHOOSE_PASTED(flag, yes, no)
#define MIDGE_DROP(...)
#define MIDGE_KEEP(...) __VA_ARGS__
#define MIDGE_IF_THIS_IS(source, ...) \
  MIDGE_CHOOSE_IF(MIDGE_THIS_IS_##source, MIDGE_KEEP, MIDGE_DROP)(__VA_ARGS__)

namespace midge {

// The host tools find an operator's file by the list's path, so their build checks it.
#if defined(MIDGE_REFLECTION) && defined(__BASE_FILE__)
template <size_t kLength, size_t kEndLength>
constexpr bool path_ends_with(const char (&path)[kLength], const char (&end)[kEndLength]) {
  bool same = kLength >= kEndLength;
  for (size_t i = 1; same && i <= kEndLength; ++i) {
    const char letter = path[kLength - i];
    same = (letter == '\\' ? '/' : letter) == end[kEndLength - i];
  }
  return same;
}
#define MIDGE_SOURCE(source, path)                                                   \
  MIDGE_IF_THIS_IS(source, static_assert(path_ends_with(__BASE_FILE__, "ops/" path), \
                                         "operators.def has another path for this file");)
#endif

#define MIDGE_INSTANTIATE(unused, name, suffix) \
  template Status prepare_##name<scheme::suffix>(Node&);
#define MIDGE_TYPED(id, name, source, ...) \
  MIDGE_IF_THIS_IS(source, MIDGE_FOR_EACH(MIDGE_INSTANTIATE, id, name, __VA_ARGS__))
#define MIDGE_UNTYPED(id, name, source) \
  MIDGE_IF_THIS_IS(source, template Status prepare_##name<void>(Node&);)
#include "midge/operators.def"

}  // namespace midge
