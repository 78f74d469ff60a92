#include "acquisition/readable.h"

#include <fstream>

#include "base/input_error.h"

namespace slipfit {

namespace fs = std::filesystem;

void check_is_readable(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) {
    throw InputError(path.string(), "there is no such file", "Check the name and the folder");
  }
  if (fs::is_directory(status)) return;
  if (fs::is_other(status)) {
    throw InputError(path.string(), "it is a pipe or a device, not a file",
                     "Save its contents to a file first");
  }
  if (!std::ifstream(path)) {
    throw InputError(path.string(), "cannot be read", "Check its permissions");
  }
  if (fs::file_size(path) == 0) {
    throw InputError(path.string(), "the file is empty",
                     "Copy it again from the camera or program that made it");
  }
}

}  // namespace slipfit
