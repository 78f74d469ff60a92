// Checks one value of the rig file, and puts it in its place.
#pragma once

#include <filesystem>
#include <string>

#include "acquisition/config/rig_keys.h"
#include "acquisition/config/toml_input.h"
#include "base/input_error.h"

namespace slipfit {

// Where values come from: a rig file, or one `--set`.
struct RigSource {
  std::string name;
  bool is_file = false;

  [[nodiscard]] InputError error(const toml::node* at, const std::string& cause,
                                 std::string remedy) const;
};

// Throws InputError for a value of the wrong kind or out of the key's range.
void set_rig_value(Rig& rig, const RigKey& key, const toml::node& value, const RigSource& source);

}  // namespace slipfit
