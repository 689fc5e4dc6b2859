#include "formats/file_kind.h"

#include <string>

#include "base/text.h"

namespace midge::host {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kConvertKeras =
    "Convert it with tf.lite.TFLiteConverter.from_keras_model().";
constexpr std::string_view kUnpack = "Unpack it, and give the file inside.";
constexpr std::string_view kResavePicture = "Save it as PNG or JPEG.";
constexpr std::string_view kResaveText = "Save it as UTF-8.";

struct Signature {
  size_t offset;
  std::string_view bytes;
  FileKind kind;
};

constexpr Signature kSignatures[] = {
    {4, "TFL3", {Use::kModel, "a .tflite model", ""}},
    {0, "\x93NUMPY", {Use::kArray, "a NumPy array", ""}},
    {0, "\x89PNG", {Use::kPicture, "a PNG picture", ""}},
    {0, "\xff\xd8\xff", {Use::kPicture, "a JPEG picture", ""}},
    {0, "fLaC", {Use::kAudio, "a FLAC recording", ""}},
    {0, "OggS", {Use::kAudio, "an Ogg recording", ""}},
    {0, "ID3\3", {Use::kNone, "an MP3 recording", "Save it as WAV."}},
    {0, "ID3\4", {Use::kNone, "an MP3 recording", "Save it as WAV."}},
    {4, "ftypM4A", {Use::kNone, "an M4A recording", "Save it as WAV."}},
    {4, "ftyphei", {Use::kNone, "a HEIC picture", kResavePicture}},
    {0, "GIF8", {Use::kNone, "a GIF picture", kResavePicture}},
    {0, "II*\0"sv, {Use::kNone, "a TIFF picture", kResavePicture}},
    {0, "MM\0*"sv, {Use::kNone, "a TIFF picture", kResavePicture}},
    {0, "\x89HDF", {Use::kNone, "an HDF5 file, as Keras saves", kConvertKeras}},
    {0, "\x1f\x8b", {Use::kNone, "a gzip archive", kUnpack}},
    {4, "ET12", {Use::kNone, "an ExecuTorch program", "Convert the model with ai-edge-torch."}},
    {0, "\xff\xfe", {Use::kNone, "UTF-16 text", kResaveText}},
    {0, "\xfe\xff", {Use::kNone, "UTF-16 text", kResaveText}},
    {0,
     "version https://git-lfs",
     {Use::kNone, "a Git LFS pointer", "Fetch the real file with 'git lfs pull'."}},
};

bool has_at(std::string_view file, size_t offset, std::string_view bytes) {
  return offset <= file.size() && file.substr(offset, bytes.size()) == bytes;
}

// A zip file has its members' names in the clear.
FileKind identify_zip(std::string_view file) {
  const auto holds = [&](std::string_view name) {
    return file.find(name) != std::string_view::npos;
  };
  if (holds("model.weights.h5")) return {Use::kNone, "a Keras model", kConvertKeras};
  if (holds("data.pkl")) return {Use::kNone, "a PyTorch model", "Convert it with ai-edge-torch."};
  if (holds("xl/workbook")) return {Use::kNone, "an Excel workbook", "Save the sheet as CSV."};
  if (holds(".npy")) return {Use::kNone, "a NumPy .npz archive", "Save each array with np.save()."};
  return {Use::kNone, "a zip archive", kUnpack};
}

// Both are protocol buffers that start with a small version number as field 1. A SavedModel's is 1,
// and ONNX's has been 3 or more since its first release.
FileKind identify_protobuf(std::string_view file) {
  if (file[1] == 1) {
    return {Use::kNone, "a TensorFlow SavedModel",
            "Convert it with tf.lite.TFLiteConverter.from_saved_model()."};
  }
  return {Use::kNone, "an ONNX model", "Convert it to .tflite, with onnx2tf for instance."};
}

}  // namespace

FileKind identify(std::string_view file) {
  if (file.empty()) return {Use::kNone, "empty", "Save or download it again."};
  for (const auto& [offset, bytes, kind] : kSignatures) {
    if (has_at(file, offset, bytes)) return kind;
  }
  // The kind alone is not enough: a list of gestures can have WAVE in that place.
  if (has_at(file, 0, "RIFF") || has_at(file, 0, "RIFX") || has_at(file, 0, "RF64")) {
    if (has_at(file, 8, "WAVE")) return {Use::kAudio, "a WAV recording", ""};
    if (has_at(file, 8, "WEBP")) return {Use::kNone, "a WebP picture", kResavePicture};
  }
  if (has_at(file, 0, "PK\3\4")) return identify_zip(file);
  // Text can start with BM too, but not go on with the top of a 32-bit header size.
  if (has_at(file, 0, "BM") && has_at(file, 15, "\0\0\0"sv))
    return {Use::kPicture, "a BMP picture", ""};
  if (file.size() > 2 && file[0] == 8 && file[1] > 0 && file[1] < 32)
    return identify_protobuf(file);

  const std::string_view start = file.substr(0, 1024);
  if (start.find('\0') != std::string_view::npos) return {Use::kNone, "unknown binary data", ""};
  const std::string opening = lower_case(start);
  if (opening.find("<!doctype html") != std::string::npos ||
      opening.find("<html") != std::string::npos) {
    return {Use::kNone, "a web page", "Download the file itself: on GitHub, with the Raw button."};
  }
  return {Use::kText, "text", ""};
}

}  // namespace midge::host
