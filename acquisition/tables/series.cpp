#include "acquisition/tables/series.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>
#include <string_view>

namespace slipfit {
namespace {

// Places of the first and last digits that are not 0: 1 and -2 for 23.45.
struct Digits {
  int first = 0;
  int last = 0;
};

Digits digits_of(double value) {
  constexpr int kDecimals = 12;  // Further ones are the noise of a spreadsheet's arithmetic.
  std::array<char, 32> buffer;
  const char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), std::abs(value),
                                  std::chars_format::scientific, kDecimals)
                        .ptr;
  const std::string_view text(buffer.data(), end);
  const std::size_t e = text.find('e');
  int exponent = 0;
  std::from_chars(text.data() + e + (text[e + 1] == '+' ? 2 : 1), end, exponent);
  return {exponent, exponent + 1 - static_cast<int>(text.find_last_not_of('0', e - 1))};
}

}  // namespace

std::vector<double> present(const std::vector<std::optional<double>>& numbers) {
  std::vector<double> values;
  for (const std::optional<double>& number : numbers) {
    if (number) values.push_back(*number);
  }
  return values;
}

std::vector<double> steps_of(std::span<const double> values) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < values.size(); ++i) steps.push_back(values[i] - values[i - 1]);
  return steps;
}

bool are_whole(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return value == std::round(value); });
}

double rising_fraction(std::span<const double> values) {
  double rises = 0.0;
  double changes = 0.0;
  for (const double step : steps_of(values)) {
    rises += step > 0.0;
    changes += step != 0.0;
  }
  return changes > 0.0 ? rises / changes : 0.5;
}

std::vector<double> despiked(std::span<const double> values) {
  constexpr std::size_t kFewRows = 30;
  std::vector<double> result(values.begin(), values.end());
  if (values.size() < 3) return result;
  const std::size_t widest = values.size() < kFewRows ? 1 : 2;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t centre = std::clamp<std::size_t>(i, 1, values.size() - 2);
    const std::size_t reach = std::min({widest, centre, values.size() - 1 - centre});
    std::array<double, 5> buffer{};
    const auto window = std::span(buffer).first(2 * reach + 1);
    std::ranges::copy(values.subspan(centre - reach, window.size()), window.begin());
    std::ranges::nth_element(window, window.begin() + static_cast<std::ptrdiff_t>(reach));
    result[i] = window[reach];
  }
  return result;
}

// Programs write either a number of decimals or a number of digits; the coarser of the two rules.
double last_place(std::span<const double> values) {
  int finest = 0;
  int highest = std::numeric_limits<int>::min() / 2;
  int most_digits = 0;
  for (const double value : values) {
    if (!std::isnormal(value)) continue;
    const Digits digits = digits_of(value);
    finest = std::min(finest, digits.last);
    highest = std::max(highest, digits.first);
    most_digits = std::max(most_digits, digits.first - digits.last);
  }
  return std::pow(10.0, std::clamp(highest - most_digits, finest, 0));
}

double common_step(std::span<const double> values) {
  const double place = last_place(values);
  long long divisor = 0;
  for (const double step : steps_of(values))
    divisor = std::gcd(divisor, std::llround(std::min(std::abs(step) / place, 1e18)));
  return place * static_cast<double>(std::max(divisor, 1LL));
}

}  // namespace slipfit
