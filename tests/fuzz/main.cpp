// midge_fuzz --target=NAME [libFuzzer's arguments]. One program serves all targets, since linking
// one takes longer than CI's pass over it.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "midge/error.h"
#include "mutator.h"
#include "targets.h"

namespace midge::fuzz {
namespace {

struct Target {
  const char* name;
  void (*run)(std::string_view file);
  bool takes_models = false;
};

constexpr Target kTargets[] = {
    {"load", fuzz_load, true},
    {"compile", fuzz_compile, true},
    {"verifier", fuzz_verifier},  // Changed bytes, unlike a changed structure, break offsets.
    {"c_array", fuzz_c_array},
    {"csv", fuzz_csv},
    {"exif", fuzz_exif},
    {"flex_attributes", fuzz_flex_attributes},
    {"flexbuffer", fuzz_flexbuffer},
    {"labels", fuzz_labels},
    {"metadata", fuzz_metadata},
    {"npy", fuzz_npy},
    {"picture", fuzz_picture},
    {"recording", fuzz_recording},
    {"sketch", fuzz_sketch},
    {"trace", fuzz_trace},
    {"truth", fuzz_truth},
};

const Target* target = nullptr;

// libFuzzer tries again if this gives 0.
size_t deliver(const std::vector<uint8_t>& file, uint8_t* destination, size_t room) {
  if (file.size() > room) return 0;
  std::copy(file.begin(), file.end(), destination);
  return file.size();
}

}  // namespace
}  // namespace midge::fuzz

using midge::fuzz::target;

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's names.
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const auto& candidate : midge::fuzz::kTargets) {
    const std::string flag = std::string("--target=") + candidate.name;
    if (std::count(*argv, *argv + *argc, flag) != 0) target = &candidate;
  }
  if (target != nullptr) return 0;
  std::fputs("Give one of:\n", stderr);
  for (const auto& candidate : midge::fuzz::kTargets)
    std::fprintf(stderr, "  --target=%s\n", candidate.name);
  std::exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    target->run({reinterpret_cast<const char*>(data), size});
  } catch (const midge::host::Error& refusal) {
    midge::audit::require(refusal.what()[0] != '\0', "a refusal gives no reason");
  }
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  // Only changed bytes give broken offsets and tables that overlap.
  if (!target->takes_models || seed % 8 == 0) return LLVMFuzzerMutate(data, size, room);
  return midge::fuzz::deliver(midge::fuzz::mutate_model({data, size}, seed), data, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                 size_t second_size, uint8_t* result, size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (target->takes_models) {
    if (random() % 8 != 0) return 0;  // It would otherwise be half of all changes.
    return midge::fuzz::deliver(
        midge::fuzz::graft_model({first, first_size}, {second, second_size}, seed), result, room);
  }
  std::vector<uint8_t> joined(first, first + random() % (first_size + 1));
  joined.insert(joined.end(), second + random() % (second_size + 1), second + second_size);
  return midge::fuzz::deliver(joined, result, room);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
