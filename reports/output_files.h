// Writes a run's files so that each appears whole or not at all. What may be replaced is decided
// in app/output_claim.h.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace slipfit {

struct OutputFile {
  std::string name;  // Within the output folder, as in "figures/budget.svg".
  std::string bytes;
};

// Writes every file under a temporary name, and renames them, in order, only when all are on disk:
// a full disk or a stop leaves earlier results as they were. Throws InputError, also rather than
// write through a symbolic link below `folder`.
void write_files(const std::filesystem::path& folder, const std::vector<OutputFile>& files);

// The same for one file, which may also be a stream.
void write_file(const std::filesystem::path& path, std::string bytes);

// A pipe or a device, or /dev/stdout wherever that leads. It is written to, and not replaced.
[[nodiscard]] bool is_stream(const std::filesystem::path& path);

// Throws what write_files would for the file `name`, so that a long run fails at its start.
// Creates nothing.
void check_is_writable(const std::filesystem::path& folder, const std::filesystem::path& name);

}  // namespace slipfit
