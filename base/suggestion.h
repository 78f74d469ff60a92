// "Did you mean ...?" for mistyped keys, symbols and commands.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slipfit {

// The candidate that `typed` is most likely a slip for, or a part of. Empty if none is close.
[[nodiscard]] std::optional<std::string> closest_name(std::string_view typed,
                                                      const std::vector<std::string>& candidates);

// A remedy for InputError: "Write NAME, if that is what you meant", or else "Use one of A, B, C".
[[nodiscard]] std::string suggest_name(std::string_view typed,
                                       const std::vector<std::string>& candidates);

}  // namespace slipfit
