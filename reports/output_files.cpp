#include "reports/output_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/input_error.h"

namespace slipfit {
namespace {

namespace fs = std::filesystem;

std::atomic<int> held_signal = 0;

// Holds back Ctrl-C and its like for its lifetime, and then delivers them. A signal mask would not
// do: another thread would take the signal.
class SignalHold {
 public:
  SignalHold() {
    struct sigaction hold = {};
    hold.sa_handler = [](int number) { held_signal = number; };
    hold.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &hold, &before_[i]);
  }
  SignalHold(const SignalHold&) = delete;
  SignalHold& operator=(const SignalHold&) = delete;
  ~SignalHold() {
    for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &before_[i], nullptr);
    if (const int number = held_signal.exchange(0)) std::raise(number);
  }

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, kSignals.size()> before_ = {};
};

[[noreturn]] void fail(const fs::path& path, std::error_code error) {
  const bool full = error == std::errc::no_space_on_device || error == std::errc::file_too_large ||
                    error.value() == EDQUOT;
  throw InputError(path.string(), fmt::format("cannot be written ({})", error.message()),
                   full ? "Free some space, or choose another place with -o"
                        : "Choose a place that you may write to with -o");
}

std::error_code write_bytes(const fs::path& path, std::string_view bytes, int flags) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (file < 0) return {errno, std::generic_category()};
  int error = 0;
  while (!bytes.empty() && error == 0) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      error = errno;
    }
  }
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

  void add(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    const fs::path target = fs::weakly_canonical(fs::absolute(path), error);  // Keeps a link.
    if (!error) fs::create_directories(target.parent_path(), error);
    if (error) fail(path, error);
    if (fs::is_directory(target, error)) fail(path, make_error_code(std::errc::is_a_directory));
    const fs::path temporary =
        target.parent_path() / fmt::format(".slipfit-{}-{}.part", getpid(), moves_.size());
    moves_.emplace_back(temporary, target);
    error = write_bytes(temporary, bytes, O_CREAT | O_TRUNC | O_NOFOLLOW);
    if (error) fail(path, error);
  }

  void commit() {
    for (const auto& [temporary, target] : moves_) {
      std::error_code error;
      fs::rename(temporary, target, error);
      if (error) fail(target, error);
    }
    moves_.clear();
  }

 private:
  std::vector<std::pair<fs::path, fs::path>> moves_;
};

}  // namespace

void write_files(const fs::path& folder, const std::vector<OutputFile>& files) {
  static std::mutex one_at_a_time;  // Signal handlers and the temporary names are process-wide.
  const std::lock_guard lock(one_at_a_time);
  const SignalHold hold;
  StagedFiles staged;
  for (const OutputFile& file : files) staged.add(folder / file.name, file.bytes);
  staged.commit();
}

void write_file(const fs::path& path, std::string bytes) {
  std::error_code error;
  if (!fs::is_other(path, error)) {
    write_files(path.parent_path(), {{path.filename().string(), std::move(bytes)}});
    return;
  }
  // A pipe or a device, such as /dev/stdout, must be written to and not replaced.
  error = write_bytes(path, bytes, 0);
  if (error) fail(path, error);
}

void check_folder_is_writable(const fs::path& folder) {
  std::error_code error;
  fs::path existing = fs::absolute(folder.empty() ? "." : folder);
  while (!fs::exists(existing, error) && existing.has_relative_path()) {
    existing = existing.parent_path();
  }
  if (!fs::is_directory(existing, error)) fail(folder, make_error_code(std::errc::not_a_directory));
  if (access(existing.c_str(), W_OK | X_OK) != 0) fail(folder, {errno, std::generic_category()});
}

}  // namespace slipfit
