// Ogg Opus and Ogg Vorbis, through libopusfile and libvorbisfile.
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <opusfile.h>
#include <vorbis/vorbisfile.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <utility>

#include "inputs/decoders/mixer.h"
#include "inputs/decoders/recording.h"

namespace midge::host {
namespace {

constexpr int kBlockFrames = 5760;  // The longest packet of Opus.

// Files that are joined end to end make one valid file, whose parts may differ.
void check_part(bool is_like_the_first) {
  if (!is_like_the_first) throw undecodable_recording("its parts differ in rate or in channels");
}

Recording decode_opus(OggOpusFile* file) {
  constexpr int kRate = 48000;  // Whatever it was recorded at.
  const int channels = op_channel_count(file, 0);
  Mixer mixer(kRate, channels, std::max<int64_t>(op_pcm_total(file, -1), 0));
  std::vector<float> block(kBlockFrames * channels);
  int part = 0;
  while (const int frames = op_read_float(file, block.data(), kBlockFrames * channels, &part)) {
    if (frames < 0) throw undecodable_recording("it is damaged");
    check_part(op_channel_count(file, part) == channels);
    for (int i = 0; i < frames * channels; ++i) mixer.add(block[i]);
  }
  return std::move(mixer).finish();
}

// A file in memory, as libvorbisfile reads one.
struct Cursor {
  std::string_view file;
  long position = 0;

  static Cursor& of(void* self) { return *static_cast<Cursor*>(self); }
  static long tell(void* self) { return of(self).position; }

  static int seek(void* self, ogg_int64_t offset, int whence) {
    const auto length = static_cast<ogg_int64_t>(of(self).file.size());
    const ogg_int64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(self) : length;
    of(self).position = static_cast<long>(base + std::clamp(offset, -base, length - base));
    return 0;
  }

  static size_t read(void* destination, size_t size, size_t count, void* self) {
    const size_t bytes =
        of(self).file.copy(static_cast<char*>(destination), size * count, tell(self));
    of(self).position += static_cast<long>(bytes);
    return bytes / size;
  }
};

Recording decode_vorbis(OggVorbis_File* file) {
  const vorbis_info first = *ov_info(file, 0);
  Mixer mixer(first.rate, first.channels, std::max<int64_t>(ov_pcm_total(file, -1), 0));
  float** block = nullptr;
  int part = 0;
  while (const long frames = ov_read_float(file, &block, kBlockFrames, &part)) {
    if (frames < 0) throw undecodable_recording("it is damaged");
    const vorbis_info& info = *ov_info(file, part);
    check_part(info.rate == first.rate && info.channels == first.channels);
    for (long i = 0; i < frames; ++i) {
      for (int channel = 0; channel < info.channels; ++channel) mixer.add(block[channel][i]);
    }
  }
  return std::move(mixer).finish();
}

}  // namespace

Recording decode_ogg(std::string_view file) {
  const std::unique_ptr<OggOpusFile, decltype(&op_free)> opus(
      op_open_memory(reinterpret_cast<const uint8_t*>(file.data()), file.size(), nullptr), op_free);
  if (opus) return decode_opus(opus.get());

  Cursor cursor = {file};
  OggVorbis_File vorbis;
  if (ov_open_callbacks(&cursor, &vorbis, nullptr, 0,
                        {Cursor::read, Cursor::seek, nullptr, Cursor::tell}) != 0) {
    throw undecodable_recording("it is damaged, or holds neither Vorbis nor Opus");
  }
  const std::unique_ptr<OggVorbis_File, decltype(&ov_clear)> owner(&vorbis, ov_clear);
  return decode_vorbis(&vorbis);
}

}  // namespace midge::host
