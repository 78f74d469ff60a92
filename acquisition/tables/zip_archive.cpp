#include "acquisition/tables/zip_archive.h"

#include <fmt/format.h>
#include <zip.h>

#include <array>

#include "acquisition/tables/sheet.h"

namespace slipfit {
namespace {

constexpr std::size_t kMaxMembers = 100'000;  // A Tracker project may hold a video as pictures.

[[noreturn]] void refuse_zip(zip_error_t* error) {
  refuse_table(fmt::format("the zip archive cannot be unpacked ({})", zip_error_strerror(error)),
               "If it is cut or damaged, copy it again; if it has a password, save it without");
}

}  // namespace

ZipArchive::ZipArchive(const std::filesystem::path& path) : archive_(nullptr, zip_discard) {
  int code = 0;
  archive_.reset(zip_open(path.c_str(), ZIP_RDONLY, &code));
  if (!archive_) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> release(&error, zip_error_fini);
    refuse_zip(&error);
  }
  check_limit(zip_get_num_entries(archive_.get(), 0), kMaxMembers, "files in an archive");
}

std::vector<std::string> ZipArchive::names() const {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    if (const char* name = zip_get_name(archive_.get(), i, 0)) names.emplace_back(name);
  }
  return names;
}

std::optional<std::string> ZipArchive::read(const std::string& name) {
  const zip_int64_t index = zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
  if (index < 0) return std::nullopt;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(archive_.get(), index, 0), zip_fclose);
  if (!file) refuse_zip(zip_get_error(archive_.get()));
  // The size in the archive's directory may be false, so the bytes are counted as they come.
  std::string bytes;
  std::array<char, 1 << 16> buffer;
  while (const zip_int64_t count = zip_fread(file.get(), buffer.data(), buffer.size())) {
    if (count < 0) refuse_zip(zip_file_get_error(file.get()));
    unpacked_bytes_ += count;
    check_limit(((unpacked_bytes_ - 1) >> 20) + 1, kMaxTableMib, "MiB unpacked");
    bytes.append(buffer.data(), count);
  }
  return bytes;
}

}  // namespace slipfit
