// Reads the TOML rig file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "acquisition/config/rig.h"

namespace slipfit {

// The rig for the input with the file name `input_name`: the paper's, overridden by `file`, then
// by its table [inputs."NAME"], then by `settings` ("launch.angle_deg=35"). Throws InputError for
// an unknown key, with a suggestion, and for an impossible rig.
[[nodiscard]] Rig read_rig(const std::optional<std::filesystem::path>& file,
                           const std::vector<std::string>& settings = {},
                           const std::string& input_name = {});

// The names that have a table [inputs."NAME"].
[[nodiscard]] std::vector<std::string> inputs_named_in(const std::filesystem::path& file);

}  // namespace slipfit
