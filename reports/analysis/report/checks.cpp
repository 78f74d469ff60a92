#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "acquisition/tables/text.h"
#include "reports/analysis/report/sections.h"
#include "reports/analysis/text/numbers.h"
#include "reports/analysis/words/result_words.h"
#include "reports/analysis/words/verdict_words.h"

namespace slipfit {
namespace {

using Row = std::vector<HtmlTable::Cell>;

HtmlTable checks_table(std::string caption) {
  return {std::move(caption),
          {{"Check"},
           {"Outcome"},
           {"Measured", true},
           {"Model", true},
           {"Error E", true},
           {"Its u", true},
           {"Seen from", true}}};
}

Row check_row(const Check& check) {
  const CheckPhrases phrases = phrases_of(check.kind);
  const ShownUnit unit = fine_unit(check.unit);
  const auto value = [&](double si) -> std::string {
    if (!std::isfinite(si)) return {};
    return unit.after(check.u_validation > 0.0
                          ? rounded_by(si * unit.factor, check.u_validation * unit.factor)
                          : compact(si * unit.factor, 3));
  };
  const auto size = [&](double si) {
    return si > 0.0 && std::isfinite(si) ? unit.after(significant(si * unit.factor, 2)) : "";
  };
  const char* tone = check.outcome == CheckOutcome::passed    ? "good"
                     : check.outcome == CheckOutcome::failed  ? "bad"
                     : check.outcome == CheckOutcome::differs ? "unsure"
                                                              : "plain";
  return {std::string(phrases.title) + (phrases.held_out ? " †" : ""),
          {replaced(outcome_name(check.outcome), "_", " "), tone},
          value(check.measured),
          value(check.model),
          value(check.model - check.measured),
          size(check.u_validation),
          size(check.smallest_seen)};
}

// The launch that fares worst stands for all.
Row summary_row(const std::vector<const Check*>& checks) {
  const Check& worst = **std::ranges::max_element(checks, {}, [](const Check* check) {
    const double strain = std::abs(check->model - check->measured) / check->smallest_seen;
    return std::tuple(
        check->outcome == CheckOutcome::failed, check->outcome == CheckOutcome::differs,
        check->outcome != CheckOutcome::no_power, std::isfinite(strain) ? strain : 0.0);
  });
  Row row = check_row(worst);
  if (checks.size() > 1) {
    row[1].text += fmt::format(" {}/{}", std::ranges::count(checks, worst.outcome, &Check::outcome),
                               checks.size());
  }
  return row;
}

std::string ranking_html(const std::vector<Alternative>& ranking, std::string caption,
                         const char* heading) {
  if (ranking.size() < 2) return {};
  HtmlTable table{std::move(caption),
                  {{heading}, {"χ²", true}, {"Behind the best", true}, {"Fitted"}}};
  for (const Alternative& alternative : ranking) {
    std::vector<std::string> parameters;
    for (const Estimate& estimate : alternative.parameters) {
      // No break within one parameter.
      parameters.push_back(replaced(estimate_text(estimate), " ", "\u00a0"));
    }
    table.rows.push_back({title_of(alternative.name), with_decimals(alternative.chi_square, 1),
                          &alternative == &ranking.front()
                              ? "best"
                              : with_decimals(alternative.score - ranking.front().score, 1),
                          joined(parameters, ", ")});
  }
  return table_html(table);
}

std::string suspects_html(const LaunchResult& launch) {
  return ranking_html(launch.suspects,
                      "The usual suspects, each freed in turn and ranked by χ² plus a penalty for "
                      "each free parameter.",
                      "Explanation");
}

}  // namespace

std::string launch_checks_html(const Analysis& analysis, std::size_t launch) {
  HtmlTable table = checks_table("This launch's checks; † marks what was held out of the fit.");
  for (const Check& check : analysis.checks) {
    if (check.launch == launch) table.rows.push_back(check_row(check));
  }
  return table_html(table) + suspects_html(analysis.launches[launch]);
}

std::string checks_html(const Analysis& analysis) {
  std::map<std::pair<CheckKind, bool>, std::vector<const Check*>> alike;
  bool held_out = false;
  for (const Check& check : analysis.checks) {
    if (check.launch && !analysis.launches.at(*check.launch).pooled) continue;
    alike[{check.kind, check.launch.has_value()}].push_back(&check);
    held_out = held_out || phrases_of(check.kind).held_out;
  }
  const bool several = analysis.launches.size() > 1;
  HtmlTable table = checks_table(
      std::string(held_out ? "† marks what was held out of the fit."
                           : "Nothing was held out of the fit.") +
      (several ? " Where several launches were checked, the figures are the worst one's." : ""));
  for (const auto& [kind, checks] : alike) table.rows.push_back(summary_row(checks));

  std::string html = table_html(table);
  if (!html.empty()) {
    html += element_html(
        "p",
        "Validation follows the approach of ASME V&V 10 and 20. E is model − measured, and its "
        "uncertainty u combines the measurement's and the inputs'. A pass means that no error "
        "could be resolved, not that there is none: the last column is the smallest that would "
        "have been seen.",
        "muted");
  }
  if (analysis.launches.size() == 1) html += suspects_html(analysis.launches.front());
  return html + ranking_html(analysis.laws,
                             "Friction laws, ranked by χ² plus a penalty for each free parameter.",
                             "Law");
}

}  // namespace slipfit
