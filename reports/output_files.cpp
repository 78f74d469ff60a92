#include "reports/output_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/cancel.h"
#include "base/input_error.h"

namespace slipfit {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::error_code error) {
  const bool full = error == std::errc::no_space_on_device || error == std::errc::file_too_large ||
                    error.value() == EDQUOT;
  throw InputError(path.string(), fmt::format("cannot be written ({})", error.message()),
                   full ? "Free some space, or choose another place with -o"
                        : "Choose a place that you may write to with -o");
}

std::error_code last_error() { return {errno, std::generic_category()}; }

// Pipes and some file systems cannot be synced, and say so with EINVAL.
std::error_code write_and_close(int file, std::string_view bytes) {
  int error = 0;
  while (!bytes.empty() && error == 0) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      error = errno;
    }
  }
  if (error == 0 && fsync(file) != 0 && errno != EINVAL && errno != ENOTSUP) error = errno;
  if (close(file) != 0 && error == 0) error = errno;
  return {error, std::generic_category()};
}

// Files under temporary names beside their targets. Whatever is not committed is removed.
class StagedFiles {
 public:
  StagedFiles() = default;
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;
  ~StagedFiles() {
    std::error_code ignored;
    for (const auto& [temporary, target] : moves_) fs::remove(temporary, ignored);
  }

  void add(const fs::path& target, std::string_view bytes) {
    const fs::path folder = fs::absolute(target).parent_path();
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) fail(target, error);
    // Not mkstemp(), whose files only their owner may read.
    std::random_device random;
    const fs::path temporary = folder / fmt::format(".slipfit-{:x}{:x}.part", random(), random());
    const int file = open(temporary.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
    if (file < 0) fail(target, last_error());
    moves_.emplace_back(temporary, target);
    error = write_and_close(file, bytes);
    if (error) fail(target, error);
  }

  void commit() {
    std::set<fs::path> folders;
    for (const auto& [temporary, target] : moves_) {
      std::error_code error;
      fs::rename(temporary, target, error);
      if (error) fail(target, error);
      folders.insert(temporary.parent_path());
    }
    moves_.clear();
    for (const fs::path& folder : folders) {  // Makes the new names last through a power cut.
      const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
      if (descriptor >= 0) write_and_close(descriptor, {});
    }
  }

 private:
  std::vector<std::pair<fs::path, fs::path>> moves_;
};

}  // namespace

void write_files(const fs::path& folder, const std::vector<OutputFile>& files) {
  for (const OutputFile& file : files) check_is_writable(folder, file.name);
  StagedFiles staged;
  for (const OutputFile& file : files) {
    throw_if_stopped();
    staged.add(folder / file.name, file.bytes);
  }
  staged.commit();
}

void write_file(const fs::path& path, std::string bytes) {
  if (!is_stream(path)) {
    write_files(path.parent_path(), {{path.filename().string(), std::move(bytes)}});
    return;
  }
  throw_if_stopped();
  std::error_code error;
  // Opened anew, a redirected standard output would have two offsets that write over each other.
  const int file = fs::is_other(path, error) ? open(path.c_str(), O_WRONLY | O_CLOEXEC)
                                             : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  error = file < 0 ? last_error() : write_and_close(file, bytes);
  if (error) fail(path, error);
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) ||
         (fs::is_symlink(path, ignored) && fs::equivalent(path, "/dev/stdout", ignored));
}

void check_is_writable(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  fs::path path = folder;
  for (const fs::path& part : name) {
    path /= part;
    if (fs::is_symlink(path, error)) {
      throw InputError(path.string(), "it is a symbolic link, which slipfit does not write through",
                       "Name the place itself, or another, with -o");
    }
  }
  if (name.empty() || fs::is_directory(path, error)) {
    fail(path, make_error_code(std::errc::is_a_directory));
  }
  const fs::path parent = path.has_parent_path() ? path.parent_path() : ".";
  fs::path existing = fs::absolute(parent);
  while (!fs::exists(fs::symlink_status(existing, error)) && existing.has_relative_path()) {
    existing = existing.parent_path();
  }
  if (!fs::is_directory(existing, error)) fail(parent, make_error_code(std::errc::not_a_directory));
  if (access(existing.c_str(), W_OK | X_OK) != 0) fail(parent, last_error());
}

}  // namespace slipfit
