#include "footprint.h"
#include "message.h"
#include "midge/base/numeric.h"
#include "tensorflow/lite/micro/micro_log.h"
#include "tensorflow/lite/micro/micro_resource_variable.h"
#include "tensorflow/lite/micro/recording_micro_allocator.h"

namespace tflite {
namespace {

using midge::tflm::kArenaAlignment;

midge::Span<uint8_t> aligned_part(uint8_t* block, size_t size) {
  const size_t skipped = (0 - reinterpret_cast<uintptr_t>(block)) % kArenaAlignment;
  if (block == nullptr || size < skipped) return {};
  return {block + skipped, (size - skipped) / kArenaAlignment * kArenaAlignment};
}

// `place` may be null. There is no placement new without a C++ library.
template <class T>
T* copy_to(void* place, const T& value) {
  return place != nullptr ? &(*static_cast<T*>(place) = value) : nullptr;
}

}  // namespace

MicroAllocator::MicroAllocator(uint8_t* arena, size_t size, MemoryPlannerType type)
    : arena_(aligned_part(arena, size)),
      given_bytes_(size),
      type_(type),
      misaligned_(arena_.data() != arena) {}

MicroAllocator* MicroAllocator::create(uint8_t* arena, size_t size, MemoryPlannerType type,
                                       ErrorReporter* reporter) {
  MicroAllocator allocator(arena, size, type);
  void* place = allocator.allocate_self(sizeof(allocator), reporter);
  return copy_to(place, allocator);
}

MicroAllocator* MicroAllocator::Create(uint8_t* arena, size_t size, MemoryPlannerType type) {
  return create(arena, size, type, nullptr);
}

MicroAllocator* MicroAllocator::Create(uint8_t* arena, size_t size, MicroMemoryPlanner* planner) {
  return Create(arena, size, planner, nullptr);
}

MicroAllocator* MicroAllocator::Create(uint8_t* arena, size_t size, MicroMemoryPlanner* planner,
                                       ErrorReporter* reporter) {
  const bool linear = planner != nullptr && planner->preserves_all_tensors();
  return create(arena, size, linear ? MemoryPlannerType::kLinear : MemoryPlannerType::kGreedy,
                reporter);
}

MicroAllocator* MicroAllocator::Create(uint8_t* persistent_arena, size_t persistent_size,
                                       uint8_t* non_persistent_arena, size_t non_persistent_size,
                                       MemoryPlannerType type) {
  MicroAllocator* allocator = Create(persistent_arena, persistent_size, type);
  if (allocator != nullptr) allocator->buffer_arena_ = {non_persistent_arena, non_persistent_size};
  return allocator;
}

midge::Span<uint8_t> MicroAllocator::free_space() const {
  const size_t used = has_buffer_arena() ? lasting_bytes_ : used_bytes();
  return {arena_.data() + lasting_bytes_, arena_.size() - used};
}

void* MicroAllocator::allocate(size_t bytes, RecordedAllocationType purpose) {
  const midge::Span<uint8_t> space = free_space();
  if (bytes > space.size()) return nullptr;
  const size_t padded = midge::round_up(bytes, kArenaAlignment);
  lasting_bytes_ += padded;
  if (records_ != nullptr && bytes > 0) {
    RecordedAllocation& record = records_[static_cast<int>(purpose)];
    record = {record.requested_bytes + bytes, record.used_bytes + padded, record.count + 1};
  }
  return space.data();
}

void* MicroAllocator::allocate_self(size_t bytes, ErrorReporter* reporter) {
  void* place = AllocatePersistentBuffer(bytes);
  if (place != nullptr) return place;
  midge::tflm::report(reporter, [&](midge::TextWriter& out) {
    out << "The arena is too small even for its allocator. Give it at least "
        << static_cast<int32_t>(bytes + 2 * kArenaAlignment) << " bytes.\n";
  });
  return nullptr;
}

RecordingMicroAllocator* RecordingMicroAllocator::Create(uint8_t* arena, size_t size,
                                                         ErrorReporter* reporter) {
  RecordingMicroAllocator allocator(arena, size);
  void* place = allocator.allocate_self(sizeof(allocator), reporter);
  RecordingMicroAllocator* placed = copy_to(place, allocator);
  if (placed != nullptr) placed->records_ = placed->totals_;
  return placed;
}

RecordedAllocation RecordingMicroAllocator::GetRecordedAllocation(
    RecordedAllocationType type) const {
  const int index = static_cast<int>(type);
  return index >= 0 && index < kTypes ? totals_[index] : RecordedAllocation();
}

void RecordingMicroAllocator::PrintAllocations() const {
  const auto print = [](const char* what, size_t bytes) {
    MicroPrintf("[RecordingMicroAllocator] %s: %lu bytes", what, static_cast<unsigned long>(bytes));
  };
  print("Arena in use", used_bytes());
  print("Planned buffers", buffer_bytes_);
  using Type = RecordedAllocationType;
  const auto used_for = [this](Type type) { return GetRecordedAllocation(type).used_bytes; };
  print("Steps, tables and state", used_for(Type::kOpData));
  print("Operator lists", used_for(Type::kNodeAndRegistrationArray));
  print("Inputs' and outputs' structs", used_for(Type::kPersistentTfLiteTensorData));
  print("Persistent buffers", used_for(Type::kPersistentBufferData));
}

MicroResourceVariables* MicroResourceVariables::Create(MicroAllocator* allocator, int /*count*/) {
  if (allocator == nullptr) return nullptr;
  void* place = allocator->AllocatePersistentBuffer(sizeof(MicroResourceVariables));
  return copy_to(place, MicroResourceVariables());
}

}  // namespace tflite
