// Each target takes any bytes. It may throw host::Error, which is how midge refuses them. Any other
// exception, a crash, a hang or a sanitizer's report is a finding.
#pragma once

#include <functional>
#include <random>
#include <string_view>

#include "audit.h"

namespace midge::fuzz {

inline host::Bytes bytes_of(std::string_view file) {
  return {reinterpret_cast<const uint8_t*>(file.data()), file.size()};
}

// For what the file does not say, such as options and inputs. A finding repeats from its file.
inline std::minstd_rand choices_for(std::string_view file) {
  return std::minstd_rand(std::hash<std::string_view>()(file));
}

// Whether the program is small enough to run many times a second under the sanitizers.
bool is_quick(const host::Program& program);
// Two invocations' worth: small numbers, extremes or noise.
std::vector<audit::Tensors> draw_inputs(const host::Program& program, std::minstd_rand& random);

void fuzz_load(std::string_view file);
void fuzz_compile(std::string_view file);
void fuzz_verifier(std::string_view file);

void fuzz_c_array(std::string_view file);
void fuzz_csv(std::string_view file);
void fuzz_exif(std::string_view file);
void fuzz_flex_attributes(std::string_view file);
void fuzz_flexbuffer(std::string_view file);
void fuzz_labels(std::string_view file);
void fuzz_metadata(std::string_view file);
void fuzz_npy(std::string_view file);
void fuzz_picture(std::string_view file);
void fuzz_recording(std::string_view file);
void fuzz_sketch(std::string_view file);
void fuzz_trace(std::string_view file);
void fuzz_truth(std::string_view file);

}  // namespace midge::fuzz
