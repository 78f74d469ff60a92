#include "acquisition/sha256.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <memory>
#include <new>
#include <vector>

#include "base/cancel.h"
#include "base/input_error.h"

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/sha.h>
}

namespace slipfit {
namespace {

class Sha256 {
 public:
  Sha256() {
    if (!state_) throw std::bad_alloc();
    av_sha_init(state_.get(), kBits);
  }

  void add(std::string_view bytes) {
    av_sha_update(state_.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }

  std::string finish() {
    std::array<std::uint8_t, kBits / 8> digest = {};
    av_sha_final(state_.get(), digest.data());
    std::string text;
    for (const std::uint8_t byte : digest) text += fmt::format("{:02x}", byte);
    return text;
  }

 private:
  static constexpr int kBits = 256;
  std::unique_ptr<AVSHA, void (*)(void*)> state_{av_sha_alloc(), av_free};
};

std::string sha256_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  Sha256 hash;
  std::vector<char> block(std::size_t{1} << 18);
  while (file) {
    throw_if_stopped();
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    hash.add({block.data(), static_cast<std::size_t>(file.gcount())});
  }
  if (!file.eof()) throw InputError(path.string(), "cannot be read", "Check its permissions");
  return hash.finish();
}

}  // namespace

std::string sha256_of_text(std::string_view text) {
  Sha256 hash;
  hash.add(text);
  return hash.finish();
}

std::string sha256_of_path(const std::filesystem::path& path) {
  if (!std::filesystem::is_directory(path)) return sha256_of_file(path);
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  Sha256 hash;
  for (const auto& file : files) {
    hash.add(fmt::format("{}  {}\n", sha256_of_file(file), file.filename().string()));
  }
  return hash.finish();
}

}  // namespace slipfit
