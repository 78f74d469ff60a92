// Writes a run's files so that each appears whole or not at all.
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
// a full disk or Ctrl-C leaves earlier results as they were. Throws InputError.
void write_files(const std::filesystem::path& folder, const std::vector<OutputFile>& files);
void write_file(const std::filesystem::path& path, std::string bytes);

// Throws what write_files would, so that a long run fails at its start. Creates nothing.
void check_folder_is_writable(const std::filesystem::path& folder);

}  // namespace slipfit
