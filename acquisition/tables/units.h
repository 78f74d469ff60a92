// The units of time and length that tables use.
#pragma once

#include <string_view>

namespace slipfit {

struct Unit {
  enum class Kind { time, frames, steps, length, pixels };
  std::string_view name;
  Kind kind = Kind::time;
  double si = 0.0;  // Seconds or metres; 0 for the kinds that need a rate or a scale.

  [[nodiscard]] bool is_of_position() const { return kind == Kind::length || kind == Kind::pixels; }
};

// By any of its usual spellings, in any case. Null if there is none.
[[nodiscard]] const Unit* find_unit(std::string_view text);

}  // namespace slipfit
