// FLAC, through libFLAC.
#include <FLAC/stream_decoder.h>

#include <cmath>
#include <memory>
#include <new>
#include <utility>

#include "inputs/decoders/mixer.h"
#include "inputs/decoders/recording.h"

namespace midge::host {
namespace {

// What the library's callbacks share. No exception may pass through them, so they only take note.
struct Stream {
  std::string_view unread;
  FLAC__StreamMetadata_StreamInfo info = {};
  std::vector<float> block = {};  // The channels take turns. It has room for the largest.
  bool damaged = false;
};

FLAC__StreamDecoderReadStatus read(const FLAC__StreamDecoder* /*decoder*/, FLAC__byte* bytes,
                                   size_t* count, void* stream) {
  std::string_view& unread = static_cast<Stream*>(stream)->unread;
  *count = unread.copy(reinterpret_cast<char*>(bytes), *count);
  unread.remove_prefix(*count);
  return *count == 0 ? FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM
                     : FLAC__STREAM_DECODER_READ_STATUS_CONTINUE;
}

FLAC__StreamDecoderWriteStatus on_block(const FLAC__StreamDecoder* /*decoder*/,
                                        const FLAC__Frame* frame,
                                        const FLAC__int32* const* channels, void* context) {
  Stream& stream = *static_cast<Stream*>(context);
  const FLAC__FrameHeader& header = frame->header;
  stream.damaged |= header.channels != stream.info.channels;
  const float unit = std::ldexp(1.0F, 1 - static_cast<int>(header.bits_per_sample));
  stream.block.clear();
  for (uint32_t i = 0; i < header.blocksize; ++i) {
    for (uint32_t channel = 0; channel < header.channels; ++channel) {
      stream.block.push_back(unit * static_cast<float>(channels[channel][i]));
    }
  }
  return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

void on_metadata(const FLAC__StreamDecoder* /*decoder*/, const FLAC__StreamMetadata* metadata,
                 void* stream) {
  static_cast<Stream*>(stream)->info = metadata->data.stream_info;  // No other kind is passed on.
}

void on_error(const FLAC__StreamDecoder* /*decoder*/, FLAC__StreamDecoderErrorStatus /*status*/,
              void* stream) {
  static_cast<Stream*>(stream)->damaged = true;
}

}  // namespace

Recording decode_flac(std::string_view file) {
  Stream stream = {file};
  stream.block.reserve(size_t{FLAC__MAX_BLOCK_SIZE + 1} * FLAC__MAX_CHANNELS);
  const std::unique_ptr<FLAC__StreamDecoder, decltype(&FLAC__stream_decoder_delete)> owner(
      FLAC__stream_decoder_new(), FLAC__stream_decoder_delete);
  FLAC__StreamDecoder* decoder = owner.get();
  if (decoder == nullptr ||
      FLAC__stream_decoder_init_stream(decoder, read, nullptr, nullptr, nullptr, nullptr, on_block,
                                       on_metadata, on_error,
                                       &stream) != FLAC__STREAM_DECODER_INIT_STATUS_OK) {
    throw std::bad_alloc();
  }
  if (FLAC__stream_decoder_process_until_end_of_metadata(decoder) == 0 ||
      stream.info.channels == 0) {
    throw undecodable_recording("its header is damaged");
  }

  const uint64_t promised = stream.info.total_samples;  // 0 if it was written to a pipe.
  Mixer mixer(stream.info.sample_rate, static_cast<int>(stream.info.channels), promised);
  while (promised == 0 || mixer.frames() < promised) {
    const bool decoded = FLAC__stream_decoder_process_single(decoder) != 0;
    const bool ended =
        FLAC__stream_decoder_get_state(decoder) == FLAC__STREAM_DECODER_END_OF_STREAM;
    if (ended && promised == 0) break;
    if (ended) throw undecodable_recording("it is cut short");
    if (!decoded || stream.damaged) throw undecodable_recording("it is damaged");
    for (const float sample : stream.block) mixer.add(sample);
    stream.block.clear();
  }
  return std::move(mixer).finish();
}

}  // namespace midge::host
