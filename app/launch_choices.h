// Matches what the rig file and the command line say of single inputs and launches to the real
// ones. A mistyped name must not pass in silence, or a launch is fitted with the wrong angle.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/inputs.h"
#include "reports/run.h"

namespace slipfit {

// The longest of the `named` that `path` ends in, as "a.mp4" or "monday/a.mp4"; empty if none.
[[nodiscard]] std::string override_for(const std::filesystem::path& path,
                                       const std::vector<std::string>& named);

// Throws InputError for a name that misses an input only by its case or its ending. Other names
// are left alone, since one rig file serves many runs.
void check_overrides(const std::filesystem::path& rig_file, const std::vector<Input>& inputs);

// Throws InputError, naming `origin`, unless `exclusion` fits exactly one launch.
void check_exclusion(const Rig::Exclusion& exclusion, const std::vector<LaunchRecord>& launches,
                     const std::string& origin);

}  // namespace slipfit
