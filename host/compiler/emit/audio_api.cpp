#include "compiler/emit/audio_api.h"

#include <fmt/format.h>

#include "base/text.h"
#include "compiler/emit/c_api.h"
#include "compiler/memory/plan.h"
#include "program/listener.h"

namespace midge::host {
namespace {

constexpr const char* kAudioDeclarations = R"(
/* The {frontend} makes input {input} from sound, which is signed 16-bit samples of one channel.
 * A frame starts every HOP_SAMPLES, and the model takes the latest AUDIO_FRAMES of them. */
#define {NAME}_SAMPLE_RATE {rate}
#define {NAME}_FRAME_SAMPLES {length}
#define {NAME}_HOP_SAMPLES {hop}
#define {NAME}_AUDIO_FRAMES {frames}
#define {NAME}_DECIDED 1

/* Takes a block of any size, and moves `samples` and `count` past what it has taken. When there are
 * AUDIO_FRAMES new frames, it runs the model and returns DECIDED at once. Read the outputs, which
 * the next call may overwrite, and call it again for the rest of the block. Returns 0 when it has
 * taken all, -1 for a null pointer, or a fault of {name}_invoke().{state_note} */
int {name}_feed_audio({arena_type} arena, const int16_t** samples, size_t* count);

/* Forgets the sound so far, as after a pause, but not the model's state. {name}_init() resets both. */
void {name}_start_audio({arena_type} arena);
)";

constexpr const char* kSlidingDeclaration = R"(
/* After the next decision, there is one every so many frames. With fewer than AUDIO_FRAMES they
 * overlap, so that no word falls between two. Returns 0, or -1 unless `frames` is positive. */
int {name}_decide_every({arena_type} arena, int32_t frames);
)";

constexpr const char* kAudioSharedDeclarations =
    R"(/* Other models may use the arena between calls, once the outputs are read. */
int {name}_feed_audio_shared({arena_type} arena, void* state, const int16_t** samples,
    size_t* count);
void {name}_start_audio_shared(void* state);
)";

constexpr const char* kSharedSlidingDeclaration =
    "int {name}_decide_every_shared(void* state, int32_t frames);\n";

constexpr const char* kAudioDefinitions = R"(void {name}_start_audio_shared(void* state) {{
{sound_resets}}}

int {name}_feed_audio_shared({arena_type} arena, void* state, const int16_t** samples,
    size_t* count) {{
  if (samples == nullptr || count == nullptr || (*samples == nullptr && *count != 0)) return -1;
  constexpr midge::FrameCutter kCutter = {{{NAME}_FRAME_SAMPLES, {NAME}_HOP_SAMPLES}};
  int16_t* const frame = midge::at<int16_t>(state, {samples});
  int32_t& held = *midge::at<int32_t>(state, {held});
  int32_t& frames_left = *midge::at<int32_t>(state, {frames_left});
  while (kCutter.fill(*samples, *count, frame, held)) {{
    midge::take_frame({buffers}, static_cast<uint8_t*>(state));
    kCutter.advance(frame, held);
    if (--frames_left > 0) continue;
    frames_left = *midge::at<int32_t>(state, {period});
    midge::make_input({buffers}, static_cast<uint8_t*>(state));
{model_resets}    const int fault = {name}_invoke_shared(arena, state);
    return fault != 0 ? fault : {NAME}_DECIDED;
  }}
  return 0;
}}

void {name}_start_audio({arena_type} arena) {{
  {name}_start_audio_shared({state});
}}

int {name}_feed_audio({arena_type} arena, const int16_t** samples, size_t* count) {{
  return {name}_feed_audio_shared(arena, {state}, samples, count);
}}

)";

constexpr const char* kSlidingDefinitions =
    R"(int {name}_decide_every_shared(void* state, int32_t frames) {{
  if (frames < 1) return -1;
  *midge::at<int32_t>(state, {period}) = frames;
  return 0;
}}

int {name}_decide_every({arena_type} arena, int32_t frames) {{
  return {name}_decide_every_shared({state}, frames);
}}

)";

const char* note_on(ModelState state) {
  if (state == ModelState::kNone) return "";
  return state == ModelState::kReset
             ? "\n * The model's state is reset before each decision."
             : "\n * The model's state is carried from each decision to the next.";
}

}  // namespace

FeedText print_audio_api(const Program& program, const std::string& name,
                         const std::string& arena_type, const std::string& buffers,
                         const std::string& state) {
  using fmt::literals::operator""_a;
  const Listener& listener = *program.listener;
  const Framing& framing = listener.frontend.framing;
  const std::vector<uint32_t> offsets = state_offsets(program);
  const std::string sound_resets =
      print_resets(program, listener.frames_left.id, program.states.size(), "  ");
  const std::string model_resets = listener.model_state == ModelState::kReset
                                       ? print_resets(program, 0, listener.period.id, "    ")
                                       : "";
  const auto print = [&](const char* text) {
    return fmt::format(
        fmt::runtime(text), "name"_a = name, "NAME"_a = upper_case(name),
        "frontend"_a = listener.frontend.name, "input"_a = listener.input,
        "rate"_a = listener.frontend.sample_rate, "length"_a = framing.length,
        "hop"_a = framing.hop, "frames"_a = framing.frames,
        "state_note"_a = note_on(listener.model_state), "samples"_a = offsets[listener.samples.id],
        "held"_a = offsets[listener.held.id], "frames_left"_a = offsets[listener.frames_left.id],
        "period"_a = offsets[listener.period.id], "sound_resets"_a = sound_resets,
        "model_resets"_a = model_resets, "arena_type"_a = arena_type, "buffers"_a = buffers,
        "state"_a = state);
  };
  // A model that carries its state must get each frame once.
  const bool can_slide = listener.model_state != ModelState::kCarried;
  const auto if_sliding = [&](const char* text) { return can_slide ? print(text) : ""; };
  return {print(kAudioDeclarations) + if_sliding(kSlidingDeclaration),
          print(kAudioSharedDeclarations) + if_sliding(kSharedSlidingDeclaration),
          print(kAudioDefinitions) + if_sliding(kSlidingDefinitions), ""};
}

}  // namespace midge::host
