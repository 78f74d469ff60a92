// TOML as plain data in the file's order, with errors worded for people who are new to it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace slipfit {

struct TomlValue {
  enum class Kind { number, boolean, text, list, table };  // Dates and times are text.
  Kind kind = Kind::text;
  std::string key;   // In the table that holds it.
  std::string text;  // Of any kind but a table, as a person would write it.
  double number = 0.0;
  std::vector<TomlValue> items;
  int line = 0;
};

// The file's root table. Throws InputError naming the line.
[[nodiscard]] TomlValue read_toml(const std::filesystem::path& path);

// What follows `=` on a command line: a TOML value, or else bare text.
[[nodiscard]] TomlValue toml_value_or_text(std::string_view text);

}  // namespace slipfit
