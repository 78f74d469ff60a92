#include "reports/analysis/words/result_words.h"

#include <algorithm>
#include <utility>

#include "acquisition/tables/text.h"
#include "reports/analysis/text/numbers.h"

namespace slipfit {

std::string value_text(const Estimate& estimate) {
  return si_unit(estimate.unit).after(plus_minus(estimate.value, estimate.u));
}

std::string interval_text(const Estimate& estimate) {
  return si_unit(estimate.unit)
      .after(rounded_by(estimate.low95, estimate.u) + " to " +
             rounded_by(estimate.high95, estimate.u));
}

std::string estimate_text(const Estimate& estimate) {
  return symbol_text(estimate.symbol) + " = " + value_text(estimate);
}

std::string launch_label(const Analysis& analysis, std::size_t index) {
  const LaunchResult& launch = analysis.launches[index];
  const auto shares_file = [&](std::size_t other) {
    return other < analysis.launches.size() && analysis.launches[other].source == launch.source;
  };
  // A file's launches follow each other.
  const bool alone = !shares_file(index - 1) && !shares_file(index + 1);
  if (launch.name.empty() || (alone && launch.name == "1")) return launch.source;
  return launch.source + ": " + launch.name;
}

std::string pooled_text(const Analysis& analysis) {
  const auto pooled =
      static_cast<std::size_t>(std::ranges::count(analysis.launches, true, &LaunchResult::pooled));
  const std::string all =
      counted(analysis.launches.size(), analysis.model == "ladder" ? "launch" : "track");
  return pooled == analysis.launches.size() ? all : std::to_string(pooled) + " of " + all;
}

std::string title_of(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> kTitles[] = {
      {"ladder", "Sphere-groove ladder"}, {"sleigh", "Chaplygin sleigh"},
      {"plain", "Nothing amiss"},         {"rate", "Another frame rate"},
      {"ramp", "A changing frame rate"},  {"push", "A push at the release"},
      {"dropped", "Dropped frames"},      {"angle", "Another release angle"},
      {"scale", "Another scale"},         {"release", "Another moment of release"},
      {"coulomb", "Coulomb friction"},    {"viscous", "Viscous friction"},
      {"stribeck", "Stribeck friction"}};
  for (const auto& [known, title] : kTitles) {
    if (known == name) return std::string(title);
  }
  return capitalised(std::string(name));
}

std::string spelled_out(std::string_view text) {
  return replaced(replaced(text, "μ", "mu"), "−", "-");
}

}  // namespace slipfit
