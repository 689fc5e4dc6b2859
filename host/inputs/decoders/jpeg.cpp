#include "inputs/decoders/jpeg.h"

#include <fmt/core.h>
#include <turbojpeg.h>

#include <memory>
#include <new>

#include "midge/error.h"

namespace midge::host {
namespace {

class Decoder {
 public:
  explicit Decoder(std::string_view file)
      : bytes_(reinterpret_cast<const uint8_t*>(file.data())), count_(file.size()) {
    if (!handle_) throw std::bad_alloc();
    int subsampling = 0;
    check(tjDecompressHeader3(handle_.get(), bytes_, count_, &size_.width, &size_.height,
                              &subsampling, &colour_space_));
  }

  PictureSize size() const { return size_; }
  bool is_for_print() const { return colour_space_ == TJCS_CMYK || colour_space_ == TJCS_YCCK; }

  void decode(TJPF format, uint8_t* pixels) const {
    check(tjDecompress2(handle_.get(), bytes_, count_, pixels, size_.width, 0, size_.height, format,
                        TJFLAG_LIMITSCANS));
  }

 private:
  void check(int status) const {
    if (status == 0) return;
    const std::string_view reason = tjGetErrorStr2(handle_.get());
    // Many webcams pad their frames, which loses nothing.
    const bool is_warning = tjGetErrorCode(handle_.get()) == TJERR_WARNING;
    if (is_warning && reason.find("extraneous bytes") != std::string_view::npos) return;
    throw Error(fmt::format("the picture cannot be decoded ({}); copy or save it again", reason));
  }

  std::unique_ptr<void, decltype(&tjDestroy)> handle_{tjInitDecompress(), tjDestroy};
  const uint8_t* bytes_;
  size_t count_;
  PictureSize size_;
  int colour_space_ = 0;
};

}  // namespace

PictureSize measure_jpeg(std::string_view file) { return Decoder(file).size(); }

void decode_jpeg(std::string_view file, Picture& picture) {
  const Decoder decoder(file);
  if (decoder.is_for_print()) throw Error("the picture is in CMYK, for print; save it as RGB");
  decoder.decode(picture.channels == 1 ? TJPF_GRAY : TJPF_RGB, picture.pixels.data());
}

}  // namespace midge::host
