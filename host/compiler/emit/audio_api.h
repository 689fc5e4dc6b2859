// The part of the generated C API that takes sound.
#pragma once

#include <string>

#include "compiler/emit/feed_api.h"
#include "program/program.h"

namespace midge::host {

// As print_feed_api(), for a program that has a listener.
FeedText print_audio_api(const Program& program, const std::string& name,
                         const std::string& arena_type, const std::string& buffers,
                         const std::string& state);

}  // namespace midge::host
