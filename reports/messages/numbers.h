// Numbers, units and lists as people read them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace slipfit {

// With a true minus sign, never "−0", and a dash for what is no number.
[[nodiscard]] std::string with_decimals(double value, int decimals);
[[nodiscard]] std::string significant(double value, int digits);
// Up to `digits` significant digits, without trailing zeros: "240", "239.76".
[[nodiscard]] std::string compact(double value, int digits = 5);
// To the place of the second significant digit of `u`.
[[nodiscard]] std::string rounded_by(double value, double u);
// "0.2318 ± 0.0021".
[[nodiscard]] std::string plus_minus(double value, double u);
// "62 %", "0.4 %", "< 0.1 %".
[[nodiscard]] std::string percent(double share);

// The unit in which a lab reads a quantity: shown = SI * factor.
struct ShownUnit {
  std::string name;
  double factor = 1.0;

  [[nodiscard]] std::string after(const std::string& number) const;    // "12 mm", "30°".
  [[nodiscard]] std::string label(const std::string& quantity) const;  // "ξ (mm)".
};
// As it is, but well set: "kg m^2" becomes "kg m²".
[[nodiscard]] ShownUnit si_unit(std::string_view unit);
// Millimetres, grams and degrees.
[[nodiscard]] ShownUnit lab_unit(std::string_view unit);
// The same, with milliseconds and milliradians: for errors.
[[nodiscard]] ShownUnit fine_unit(std::string_view unit);

// Prose in which a line cannot break within "μ = 0.2 ± 0.1", "42 %" or "1.6 mm".
inline constexpr std::string_view kHardSpace = "\u00a0";
[[nodiscard]] std::string with_hard_spaces(std::string_view prose);

// "phi1" becomes "φ₁".
[[nodiscard]] std::string symbol_text(std::string_view symbol);

[[nodiscard]] std::string plural_of(std::string_view noun);
// "1 launch", "5 launches".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
// "a", "a and b", "a, b and c".
[[nodiscard]] std::string listed(const std::vector<std::string>& items);
// "frame 7", "frames 3–5 and 9", and past a few runs "frames 1, 3, 5 and 20 more".
[[nodiscard]] std::string numbered(std::string_view noun, std::vector<int> numbers);
// With a capital first letter.
[[nodiscard]] std::string capitalised(std::string text);
// With a small one, to stand within a sentence.
[[nodiscard]] std::string as_clause(std::string_view title);

}  // namespace slipfit
