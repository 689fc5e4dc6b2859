#include "compiler/emit/feed_api.h"

#include <fmt/format.h>

#include "base/text.h"
#include "compiler/memory/plan.h"

namespace midge::host {
namespace {

constexpr const char* kFeedDeclarations = R"(
/* Input {input} never exists whole. The model works on each row as it is fed, and {name}_invoke()
 * does the rest. Its description below says what a row holds. */
#define {NAME}_FRAME_ROWS {rows}
#define {NAME}_ROW_BYTES {row_bytes}
#define {NAME}_TOO_FEW_ROWS (-3)
#define {NAME}_TOO_MANY_ROWS (-4)

/* Takes the frame's next row, which may lie at any address and is not needed afterwards. The first
 * row may overwrite the outputs, and any other inputs must be set before it. Returns 0, -1 for a
 * null row, or TOO_MANY_ROWS if the frame was already complete. */
int {name}_feed_row({arena_type} arena, const void* row);

/* Forgets the rows fed so far, so that the next is a frame's first. {name}_init() and
 * {name}_invoke() do that too. If the frame has not had exactly FRAME_ROWS rows, {name}_invoke()
 * runs nothing and returns TOO_FEW_ROWS or TOO_MANY_ROWS. Such a frame leaves the state as it was. */
void {name}_start_frame({arena_type} arena);
)";

constexpr const char* kFeedSharedDeclarations =
    R"(/* No other model may use the arena from a frame's first row until its outputs are read. */
int {name}_feed_row_shared({arena_type} arena, void* state, const void* row);
void {name}_start_frame_shared(void* state);
)";

// The count stops one past the last row, however many more there are.
constexpr const char* kFeedDefinitions =
    R"(void {name}_start_frame_shared(void* state) {{ {rows_fed} = 0; }}

int {name}_feed_row_shared({arena_type} arena, void* state, const void* row) {{
  if (row == nullptr) return -1;
  uint32_t& rows_fed = {rows_fed};
  if (rows_fed >= {NAME}_FRAME_ROWS) {{
    rows_fed = {NAME}_FRAME_ROWS + 1;
    return {NAME}_TOO_MANY_ROWS;
  }}
  midge::take_row({buffers}, static_cast<uint8_t*>(state), rows_fed++,
                  static_cast<const uint8_t*>(row));
  return 0;
}}

void {name}_start_frame({arena_type} arena) {{
  {name}_start_frame_shared({state});
}}

int {name}_feed_row({arena_type} arena, const void* row) {{
  return {name}_feed_row_shared(arena, {state}, row);
}}

)";

constexpr const char* kFrameCheck = R"(  const uint32_t rows_fed = {rows_fed};
  {name}_start_frame_shared(state);
  if (rows_fed < {NAME}_FRAME_ROWS) return {NAME}_TOO_FEW_ROWS;
  if (rows_fed > {NAME}_FRAME_ROWS) return {NAME}_TOO_MANY_ROWS;
)";

}  // namespace

FeedText print_feed_api(const Program& program, const std::string& name,
                        const std::string& arena_type, const std::string& buffers,
                        const std::string& state) {
  using fmt::literals::operator""_a;
  if (!program.stream) return {};
  const ProgramStream& stream = *program.stream;
  const std::string rows_fed =
      fmt::format("*midge::at<uint32_t>(state, {})", state_offsets(program)[stream.rows_fed.id]);
  const auto print = [&](const char* text) {
    return fmt::format(fmt::runtime(text), "name"_a = name, "NAME"_a = upper_case(name),
                       "input"_a = stream.input, "rows"_a = stream.rows,
                       "row_bytes"_a = stream.row_bytes, "rows_fed"_a = rows_fed,
                       "arena_type"_a = arena_type, "buffers"_a = buffers, "state"_a = state);
  };
  return {print(kFeedDeclarations), print(kFeedSharedDeclarations), print(kFeedDefinitions),
          print(kFrameCheck)};
}

}  // namespace midge::host
