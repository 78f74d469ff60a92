// A model's named inputs, and their values as the user sets them.
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "acquisition/config/rig.h"
#include "model/contact/unevenness.h"

namespace slipfit {

// The default of a symbol that is optional, or follows from others.
inline constexpr double kUnset = std::numeric_limits<double>::quiet_NaN();

struct Symbol {
  // What a fit does with it, when the user has neither set it nor asked for it.
  enum class Role {
    setting,    // Never fitted.
    constant,   // Its default is trusted, as g's is.
    parameter,  // Its default is assumed, give or take half, and the user is told.
    unknown,    // It is fitted, since no default could be near.
    initial,    // The state at the start: fitted in any case.
  };

  std::string_view name;
  std::string_view unit;  // SI.
  std::string_view meaning;
  double default_value = kUnset;
  double least = 0.0;
  double most = 0.0;
  Role role = Role::setting;
  double u = 0.0;                    // Of a value that is set without one,
  double relative_u = 0.0;           // plus this share of the value.
  std::vector<std::string> choices;  // If any, the value is an index into them.
  std::string_view alias;
  std::string_view rig_key;  // The rig file's key that gives its value and uncertainty, if any.
  std::string_view label;    // Its name in the results of a fit, if not its own.
};

[[nodiscard]] inline Symbol of_rig(Symbol symbol, std::string_view rig_key) {
  symbol.rig_key = rig_key;
  return symbol;
}

// Throws std::logic_error for a name that is not there: users' names go through find_symbol.
[[nodiscard]] std::size_t index_of(std::span<const Symbol> symbols, std::string_view name);

// By name or alias.
[[nodiscard]] std::optional<std::size_t> find_symbol(std::span<const Symbol> symbols,
                                                     std::string_view name);
// The same, but throws InputError with a suggestion. `where` stands for the file in its message.
[[nodiscard]] std::size_t require_symbol(std::span<const Symbol> symbols, std::string_view name,
                                         const std::string& where);

template <typename T>
struct Values {
  std::span<const Symbol> symbols;
  std::vector<T> numbers;
  Unevenness<T> unevenness;  // Of the friction, in a fit that allows for it.

  const T& operator[](std::string_view name) const { return numbers[index_of(symbols, name)]; }

  // Without any derivatives.
  [[nodiscard]] Values<double> plain() const {
    Values<double> result{symbols, {}, unevenness.values()};
    for (const T& number : numbers) result.numbers.push_back(value_of(number));
    return result;
  }
};

struct Settings : Values<double> {
  explicit Settings(std::span<const Symbol> table);

  std::vector<bool> given;
  std::vector<std::optional<double>> stated_u;
  std::vector<std::optional<Uncertain>> of_rig;
  std::string where = "--set";  // For messages.

  [[nodiscard]] bool is_given(std::string_view name) const;
  [[nodiscard]] Uncertain stated(std::size_t symbol) const;
  // Changes the value unless it was given.
  void suggest(std::string_view name, double value);
  // For a symbol that has no part in the motion.
  void drop(std::string_view name) { numbers[index_of(symbols, name)] = kUnset; }

  // These throw InputError for an unknown symbol or a value out of its range.
  void set(std::size_t symbol, double value);
  void set_text(std::size_t symbol, std::string_view text);  // "0.3", "45deg", "60+-0.5mm", "fixed"
  void take(const Rig& rig);                                 // Its keys, and then its [symbols].
  void apply(const std::vector<std::string>& assignments);   // "KEY=TEXT"

  // Throws InputError unless `holds`.
  void require(bool holds, const std::string& cause, const std::string& remedy) const;
};

// "launch.angle" for "launch.angle_deg".
[[nodiscard]] std::string name_without_unit(std::string_view rig_key);

// What turns a number in `unit` into `si_unit`; empty if that is no unit of it.
[[nodiscard]] std::optional<double> factor_to_si(std::string_view unit, std::string_view si_unit);

}  // namespace slipfit
