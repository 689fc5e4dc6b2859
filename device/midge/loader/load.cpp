// A load and, when the arena is too small, the second one that measures.
#include "midge/loader/load.h"

#include "midge/base/attributes.h"
#include "midge/loader/loader.h"

// An arena can be too small even to measure a model in. This much stack is used then.
#ifndef MIDGE_MEASURING_STACK_BYTES
#if defined(__linux__) || defined(__APPLE__) || defined(_WIN32)
#define MIDGE_MEASURING_STACK_BYTES 65536
#else
#define MIDGE_MEASURING_STACK_BYTES 1024
#endif
#endif

namespace midge {
namespace {

uint32_t misalignment(Span<uint8_t> block) {
  return static_cast<uint32_t>(0 - reinterpret_cast<uintptr_t>(block.data())) % kBufferAlignment;
}

Span<uint8_t> aligned_part(Span<uint8_t> block) {
  const size_t skipped = lesser<size_t>(misalignment(block), block.size());
  const size_t size = lesser<size_t>(block.size() - skipped, kMaxBytes);
  return {block.data() + skipped, size / kBufferAlignment * kBufferAlignment};
}

// A block that is not aligned now may be misaligned in another way when it has grown.
uint32_t allowing_for_alignment(uint32_t bytes, Span<uint8_t> block) {
  return bytes != 0 && misalignment(block) != 0 ? bytes + kBufferAlignment - 1 : bytes;
}

MIDGE_NOINLINE Status attempt(const LoadRequest& request, LoadedModel& loaded, Span<uint8_t> arena,
                              Span<uint8_t> shared_arena, bool measuring) {
  return Loader(request, loaded, arena, shared_arena, measuring).load();
}

MIDGE_NOINLINE Status measure_on_stack(const LoadRequest& request, LoadedModel& loaded) {
  alignas(kBufferAlignment) uint8_t workspace[MIDGE_MEASURING_STACK_BYTES];
  return attempt(request, loaded, workspace, {}, true);
}

Status load_or_measure(const LoadRequest& request, LoadedModel& loaded) {
  const Span<uint8_t> arena = aligned_part(request.arena);
  const Span<uint8_t> shared = aligned_part(request.options.shared_arena);
  const Status status = attempt(request, loaded, arena, shared, false);
  if (status != Status::kArenaTooSmall || loaded.arena_bytes != 0) return status;
  const Span<uint8_t> larger = arena.size() >= shared.size() ? arena : shared;
  return larger.size() >= MIDGE_MEASURING_STACK_BYTES ? attempt(request, loaded, larger, {}, true)
                                                      : measure_on_stack(request, loaded);
}

}  // namespace

LoadRequest make_request(Span<const uint8_t> model, Span<const Operator> operators,
                         Span<uint8_t> arena, const Options& options, IsaSet isas) {
  LoadRequest request = {model, operators, arena, options,
                         options.kernels == Kernels::kPortable ? IsaSet() : isas};
  if (options.kernels == Kernels::kPacked) request.fold_growth = 64;
  return request;
}

Status load_model(const LoadRequest& request, LoadedModel& loaded) {
  const Status status = load_or_measure(request, loaded);
  loaded.arena_bytes = allowing_for_alignment(loaded.arena_bytes, request.arena);
  loaded.shared_arena_bytes =
      allowing_for_alignment(loaded.shared_arena_bytes, request.options.shared_arena);
  if (status == Status::kOk) return status;

  loaded.selected = Ref();
  Error& error = loaded.error;
  if (status == Status::kArenaTooSmall) {
    error.found = static_cast<int32_t>(lesser<size_t>(request.arena.size(), INT32_MAX));
  }
  // A part that could not be read may have looked like any other fault.
  const bool is_model = error.problem != Problem::kNotTflite && error.problem != Problem::kVersion;
  if (is_model && loaded.file.damaged) error.problem = Problem::kDamaged;
  return status_of(error.problem);
}

}  // namespace midge
