// A finding's figures as text, with the words of the experiment that it is about.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <string_view>

#include "base/text.h"
#include "reports/messages/finding_text.h"
#include "reports/messages/numbers.h"

namespace slipfit {

struct FindingFigures {
  const Finding& finding;
  const Vocabulary& vocabulary;
  const std::string& subject;
  std::string symbol;  // The first parameter's; empty where nothing was fitted.
  ShownUnit unit;      // Likewise.

  // fmt::format, which also knows {result}, {body}, {launch}, {launches} and {frames}.
  template <typename... Arguments>
  [[nodiscard]] std::string say(std::string_view text, const Arguments&... arguments) const {
    return fmt::format(
        fmt::runtime(text), arguments...,
        fmt::arg("result", symbol.empty() ? "the result" : symbol_text(symbol)),
        fmt::arg("body", vocabulary.body), fmt::arg("launch", vocabulary.launch),
        fmt::arg("launches", plural_of(vocabulary.launch)),
        fmt::arg("frames",
                 finding.frames.empty() ? "some frames" : numbered("frame", finding.frames)));
  }

  [[nodiscard]] bool has(const std::string& name) const { return finding.figures.contains(name); }
  double operator[](const std::string& name) const {
    if (!has(name)) throw MissingFigure(name);
    return finding.figures.at(name);
  }

  [[nodiscard]] std::string digits(const std::string& name, int count = 2) const {
    return significant((*this)[name], count);
  }
  [[nodiscard]] std::string whole(const std::string& name) const {
    return with_decimals((*this)[name], 0);
  }
  [[nodiscard]] std::string per_cent(const std::string& name) const {
    return significant(100.0 * (*this)[name], 2) + " %";
  }
  [[nodiscard]] std::string count(const std::string& name, std::string_view noun) const {
    return counted(static_cast<std::size_t>(std::lround(std::abs((*this)[name]))), noun);
  }
  // With its uncertainty, if the finding has that.
  [[nodiscard]] std::string estimate(const std::string& name, const std::string& u) const {
    return has(u) ? plus_minus((*this)[name], (*this)[u]) : digits(name, 3);
  }

  // "0.47 mm" from NAME_mm, or "50 mrad in φ₁" from NAME and a subject such as "phi1 (rad)".
  [[nodiscard]] std::string residual(const std::string& name, bool with_channel = true) const {
    if (has(name + "_mm")) return digits(name + "_mm") + " mm";
    const std::size_t open = subject.find(" (");
    const ShownUnit shown = fine_unit(
        open == std::string::npos ? "" : subject.substr(open + 2, subject.size() - open - 3));
    return shown.after(significant((*this)[name] * shown.factor, 2)) +
           (with_channel && !subject.empty() ? " in " + symbol_text(subject.substr(0, open)) : "");
  }

  // Clauses on the first parameter, which are empty where the fit could not tell.
  [[nodiscard]] std::string shift() const {
    const std::string name = symbol + "_shift";
    if (!has(name)) return {};
    return say(", which moved {result} by {0}{1}", (*this)[name] > 0.0 ? "+" : "",
               unit.after(digits(name)));
  }
  [[nodiscard]] std::string implied(std::string_view condition) const {
    const std::string name = "implied_" + symbol;
    if (!has(name)) return {};
    return say("; {0}, {result} would be {1}", condition, unit.after(estimate(name, name + "_u")));
  }
};

}  // namespace slipfit
