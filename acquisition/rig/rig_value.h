// Checks one value of the rig file, and puts it in its place.
#pragma once

#include <filesystem>
#include <string>

#include "acquisition/input_error.h"
#include "acquisition/rig/rig_keys.h"
#include "acquisition/rig/toml_value.h"

namespace slipfit {

// Where values come from: a rig file, or one `--set`.
struct RigSource {
  std::string name;
  bool is_file = false;

  [[nodiscard]] InputError error(int line, const std::string& cause, std::string remedy) const;
};

// Throws InputError for a value of the wrong kind or out of the key's range.
void set_rig_value(Rig& rig, const RigKey& key, const TomlValue& value, const RigSource& source);

}  // namespace slipfit
