#include "acquisition/text_file.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/input_error.h"

namespace slipfit {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kSampleBytes = 4096;

struct Converted {
  std::string text;
  std::size_t bad_bytes = 0;  // Each became U+FFFD.
};

Converted to_utf8(std::string_view bytes, const char* encoding) {
  const iconv_t converter = iconv_open("UTF-8", encoding);
  if (converter == reinterpret_cast<iconv_t>(-1)) {
    throw std::system_error(errno, std::generic_category(), fmt::format("iconv {}", encoding));
  }
  const std::size_t unit = std::string_view(encoding).starts_with("UTF-16") ? 2 : 1;
  Converted result;
  char* in = const_cast<char*>(bytes.data());
  std::size_t in_left = bytes.size();
  while (in_left > 0) {
    std::array<char, 1 << 16> buffer;
    char* out = buffer.data();
    std::size_t out_left = buffer.size();
    const bool stopped = iconv(converter, &in, &in_left, &out, &out_left) == std::size_t(-1);
    const int error = stopped ? errno : 0;
    result.text.append(buffer.data(), out);
    if (error == EINVAL) break;  // The bytes end inside a character.
    if (error == EILSEQ) {
      result.text += "\ufffd";
      ++result.bad_bytes;
      in += std::min(unit, in_left);
      in_left -= std::min(unit, in_left);
    }
  }
  iconv_close(converter);
  return result;
}

const char* wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  // With no mark, the zero halves of digits and Latin letters give UTF-16 away.
  const std::string_view sample = bytes.substr(0, kSampleBytes);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < sample.size(); ++i) zeros[i % 2] += sample[i] == '\0';
  if (zeros[1] > sample.size() / 4 && zeros[0] <= zeros[1] / 8) return "UTF-16LE";
  if (zeros[0] > sample.size() / 4 && zeros[1] <= zeros[0] / 8) return "UTF-16BE";
  return nullptr;
}

// Cyrillic words are runs of high bytes, whereas Western accents stand singly among ASCII letters.
const char* code_page(std::string_view bytes) {
  std::size_t letters = 0;
  std::size_t in_runs = 0;
  bool after_letter = false;
  for (const char c : bytes) {
    const bool is_letter = static_cast<unsigned char>(c) >= 0xc0;
    letters += is_letter;
    in_runs += is_letter && after_letter;
    after_letter = is_letter;
  }
  return 2 * in_runs > letters ? "WINDOWS-1251" : "WINDOWS-1252";
}

bool is_binary(std::string_view text) {
  constexpr std::size_t kBytesPerStrayControl = 100;
  const std::string_view sample = text.substr(0, kSampleBytes);
  const std::size_t controls = std::ranges::count_if(sample, [](unsigned char c) {
    return c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != '\f';
  });
  return controls * kBytesPerStrayControl > sample.size();
}

std::string_view without_end_padding(std::string_view text) {
  return text.substr(0, text.find_last_not_of("\x1a\0"sv) + 1);  // DOS's end mark, and zeros.
}

std::string with_line_feeds(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    // CR CR LF comes from writing CR LF through a Windows text stream.
    if (text[i] != '\r') {
      result += text[i];
    } else if (!text.substr(i + 1).starts_with('\n') && !text.substr(i + 1).starts_with("\r\n")) {
      result += '\n';
    }
  }
  return result;
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path, std::size_t most_mib) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (status.type() == std::filesystem::file_type::not_found) {
    throw InputError(path.string(), "there is no such file", "Check its name and folder");
  }
  if (!error && !std::filesystem::is_regular_file(status)) {
    throw InputError(path.string(), "this is a folder, pipe or device", "Give a file");
  }
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error && size > most_mib << 20) {
    throw InputError(path.string(),
                     fmt::format("the file is larger than the limit of {} MiB", most_mib),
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
  constexpr std::string_view kMark = "\ufeff";
  const char* encoding = wide_encoding(bytes);
  const bool is_wide = encoding != nullptr;
  if (!is_wide) {
    if (is_binary(without_end_padding(bytes))) return std::nullopt;
    encoding = "UTF-8";
  }
  Converted converted = to_utf8(bytes, encoding);
  if (!is_wide && converted.bad_bytes > 0 && !bytes.starts_with(kMark)) {
    encoding = code_page(bytes);
    converted = to_utf8(bytes, encoding);
  }
  std::string_view text = without_end_padding(converted.text);
  while (text.starts_with(kMark)) text.remove_prefix(kMark.size());
  if (is_binary(text)) return std::nullopt;
  return DecodedText{with_line_feeds(text), encoding};
}

}  // namespace slipfit
