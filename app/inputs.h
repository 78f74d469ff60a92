// Turns the paths that the user gave into single inputs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace slipfit {

// A video, a folder of numbered images, or a table.
struct Input {
  std::filesystem::path path;
  std::string name;  // Its file name, with as many folders as tell it from the other inputs.
  std::optional<std::filesystem::path> stored_rig;  // For a launch of an earlier run: its rig then.
};

// An earlier output folder stands for its launches, and any other folder that is no sequence of
// images for the videos, tables and such sequences directly in it.
[[nodiscard]] std::vector<Input> list_inputs(const std::vector<std::filesystem::path>& paths);

// Throws InputError unless `path` is a folder, or an ordinary file with something in it.
void check_is_readable(const std::filesystem::path& path);

// Throws InputError if writing `output` would replace `input`.
void check_is_not_input(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace slipfit
