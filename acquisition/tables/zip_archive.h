// Reads members of a zip file into memory, within the limit on unpacked size.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct zip;

namespace slipfit {

class ZipArchive {
 public:
  explicit ZipArchive(const std::filesystem::path& path);

  [[nodiscard]] std::vector<std::string> names() const;
  // Empty if there is no such member. All members read count towards one limit.
  [[nodiscard]] std::optional<std::string> read(const std::string& name);

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::size_t unpacked_bytes_ = 0;
};

}  // namespace slipfit
