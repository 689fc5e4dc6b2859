#include "packages/zip.h"

#include <minizip/zip.h>

#include "base/file.h"
#include "midge/error.h"

namespace midge::host {
namespace {

bool add_file(zipFile zip, const std::string& name, const std::string& bytes) {
  zip_fileinfo info = {};
  info.tmz_date.tm_year = 1980;  // The format's first day.
  info.tmz_date.tm_mday = 1;
  return zipOpenNewFileInZip(zip, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                             Z_DEFAULT_COMPRESSION) == ZIP_OK &&
         zipWriteInFileInZip(zip, bytes.data(), static_cast<unsigned>(bytes.size())) == ZIP_OK &&
         zipCloseFileInZip(zip) == ZIP_OK;
}

}  // namespace

std::string zip_files(const std::map<std::string, std::string>& files, const std::string& comment) {
  const TemporaryFolder scratch;
  const Path path = scratch.path() / "files.zip";
  zipFile zip = zipOpen(path.string().c_str(), APPEND_STATUS_CREATE);
  bool is_whole = zip != nullptr;
  for (const auto& [name, bytes] : files) is_whole = is_whole && add_file(zip, name, bytes);
  if (zipClose(zip, comment.c_str()) != ZIP_OK || !is_whole) {
    throw Error("cannot write a zip in " + scratch.path().string());
  }
  return read_file(path);
}

}  // namespace midge::host
