// An enumerator's name as the source spells it, so that no list of names can miss a new one.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

namespace slipfit {

// GCC and Clang write "[... kValue = slipfit::Kind::name]", and a cast where no name has the value.
template <auto kValue>
constexpr auto spelt_name() {
  constexpr std::string_view kText = __PRETTY_FUNCTION__;
  constexpr std::size_t kStart = kText.find_last_of(":)") + 1;
  return kText[kStart - 1] == ')' ? std::string_view()
                                  : kText.substr(kStart, kText.size() - kStart - 1);
}

// By value, for a scoped enum that counts from 0 and has up to 255 enumerators.
template <typename Enum>
inline constexpr auto kEnumNames = []<std::size_t... kValues>(std::index_sequence<kValues...>) {
  return std::array{spelt_name<static_cast<Enum>(kValues)>()...};
}
(std::make_index_sequence<256>());

template <typename Enum>
[[nodiscard]] constexpr std::string_view enum_name(Enum value) {
  static_assert(!kEnumNames<Enum>.front().empty() && kEnumNames<Enum>.back().empty());
  return kEnumNames<Enum>.at(static_cast<std::size_t>(value));
}

template <typename Enum>
[[nodiscard]] constexpr std::optional<Enum> enum_named(std::string_view name) {
  for (std::size_t i = 0; !kEnumNames<Enum>[i].empty(); ++i) {
    if (kEnumNames<Enum>[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace slipfit
