#include "acquisition/text_file.h"

#include <fmt/format.h>
#include <wx/convauto.h>
#include <wx/string.h>

#include <fstream>
#include <mutex>

#include "base/input_error.h"
#include "base/text.h"

namespace slipfit {

std::string read_bytes(const std::filesystem::path& path, std::size_t max_mib) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (status.type() == std::filesystem::file_type::not_found) {
    throw InputError(path.string(), "there is no such file", "Check its name and folder");
  }
  if (!error && !std::filesystem::is_regular_file(status)) {
    throw InputError(path.string(), "this is a folder, pipe or device", "Give a file");
  }
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error && size > max_mib << 20) {
    throw InputError(path.string(),
                     fmt::format("the file is larger than the limit of {} MiB", max_mib),
                     "Check that it is the right file, or split it");
  }
  std::string bytes(error ? 0 : size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (error || !file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
    throw InputError(path.string(), "the file cannot be read", "Check its permissions");
  }
  return bytes;
}

std::optional<DecodedText> decode_text(std::string_view bytes) {
  static std::mutex mutex;  // wxBase keeps its code pages in caches that it does not guard.
  const std::lock_guard lock(mutex);
  const wxConvAuto converter(wxFONTENCODING_CP1252);
  std::string text = wxString(bytes.data(), converter, bytes.size()).utf8_string();
  if ((text.empty() && bytes.size() > 4) || text.find('\0') != std::string::npos)
    return std::nullopt;
  // CR CR LF comes from writing CR LF through a Windows text stream.
  for (const char* line_end : {"\r\r\n", "\r\n", "\r"}) text = replaced(text, line_end, "\n");
  constexpr const char* kByMark[] = {"UTF-8",    "UTF-32BE", "UTF-32LE",
                                     "UTF-16BE", "UTF-16LE", "UTF-8"};
  return DecodedText{std::move(text), converter.IsUsingFallbackEncoding()
                                          ? "WINDOWS-1252"
                                          : kByMark[std::max(converter.GetBOM(), wxBOM_None)]};
}

}  // namespace slipfit
