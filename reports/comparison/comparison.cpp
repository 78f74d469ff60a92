#include "reports/comparison/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.h"
#include "base/text.h"
#include "reports/html/budget.h"
#include "reports/html/sections.h"
#include "reports/messages/budget.h"
#include "reports/messages/numbers.h"
#include "reports/messages/results.h"
#include "reports/messages/safe_text.h"
#include "reports/messages/terminal.h"
#include "reports/messages/verdict.h"

namespace slipfit {
namespace {

const Estimate& headline_of(const StoredResult& result) { return result.analysis.parameters.at(0); }

std::string cancellation_text(const ComparedPair& pair) {
  const Comparison& comparison = pair.comparison;
  if (std::ranges::count(comparison.budget, true, &BudgetLine::belongs_to_rig) == 0) {
    return "The two results were taken to share no error.";
  }
  return fmt::format(
      "Errors of the rig that move both results alike cancel in the difference; otherwise u would "
      "be {}. If the rig was set up anew between them, give --new-rig.",
      significant(comparison.independent_u, 2));
}

std::string result_caution(const char* letter, const StoredResult& result) {
  std::vector<std::string> clauses;
  for (const std::string& title : result.problems) clauses.push_back(as_clause(title));
  return fmt::format("{} is {}{}.", letter, verdict_name(result.analysis.verdict),
                     clauses.empty() ? "" : ": " + listed(clauses));
}

Figure pair_figure(const ComparedPair& pair) {
  const Estimate& headline = headline_of(pair.first);
  Plot plot{.x_label = pair.first.analysis.vocabulary.launch + " (A's, then B's)",
            .y_label = si_unit(headline.unit).label(symbol_text(headline.symbol)),
            .height = 0.7,
            .whole_x = true};
  double place = 0.0;
  for (const StoredResult* result : {&pair.first, &pair.second}) {
    const bool first = result == &pair.first;
    PlotSeries launches{first ? "A" : "B", PlotSeries::Style::points, first ? kBlue : kOrange};
    const double start = place;
    for (const LaunchResult& launch : result->analysis.launches) {
      if (!launch.pooled || launch.parameters.empty()) continue;
      launches.x.push_back(++place);
      launches.y.push_back(launch.parameters.front().value);
      launches.y_half.push_back(2.0 * launch.u_own);
    }
    plot.series.push_back({"",
                           PlotSeries::Style::line,
                           launches.colour,
                           {start + 0.6, place + 0.4},
                           std::vector(2, headline_of(*result).value)});
    plot.series.push_back(std::move(launches));
  }
  return figure_of({plot},
                   "Each result as a line, and its launches with a bar of twice their own "
                   "uncertainty where that exceeds the dot.",
                   "figures/comparison.svg");
}

std::string results_table_html(const ComparedPair& pair) {
  HtmlTable table{.columns = {{"Result"},
                              {symbol_text(headline_of(pair.first).symbol) + " ± u", true},
                              {"From"},
                              {"Verdict"},
                              {"Notes"}}};
  for (const StoredResult* result : {&pair.first, &pair.second}) {
    std::vector<std::string> notes;
    for (const auto& [name, text] : result->notes) notes.push_back(note_title(name) + ": " + text);
    const Verdict verdict = result->analysis.verdict;
    table.rows.push_back({(result == &pair.first ? "A: " : "B: ") + result->name,
                          value_text(headline_of(*result)),
                          pooled_text(result->analysis),
                          {std::string(verdict_name(verdict)), tone_of(verdict)},
                          joined(notes, "; ")});
  }
  return table_html(table);
}

}  // namespace

ComparedPair compare_pair(StoredResult first, StoredResult second, std::optional<bool> same_rig) {
  const auto subject = [](const StoredResult& result) {
    return printable(headline_of(result).symbol + " of the " + result.analysis.model);
  };
  if (headline_of(first).symbol != headline_of(second).symbol ||
      headline_of(first).unit != headline_of(second).unit) {
    throw InputError(
        second.name,
        fmt::format("it gives {}, and {} gives {}", subject(second), first.name, subject(first)),
        "Compare two results that have the same first parameter");
  }
  const auto compared = [](const StoredResult& result) {
    const Analysis& analysis = result.analysis;
    return ComparedResult{headline_of(result), analysis.budget, analysis.degrees_of_freedom,
                          analysis.verdict};
  };
  // Another experiment is set up and filmed anew, so no error of the rig cancels.
  const std::optional<bool> shares_errors =
      first.analysis.model == second.analysis.model ? same_rig : false;
  Comparison comparison = compare_results(compared(first), compared(second), shares_errors);
  return {std::move(first), std::move(second), std::move(comparison)};
}

std::string comparison_sentence(const ComparedPair& pair) {
  const Estimate& difference = pair.comparison.difference;
  const std::string symbol = symbol_text(difference.symbol);
  if (pair.comparison.verdict == Verdict::inconsistent) {
    return "No conclusion can be drawn, since a result failed its checks.";
  }
  if (pair.comparison.differs) {
    return fmt::format("{} is {} in B than in A: the 95 % interval of the difference leaves out 0.",
                       symbol, difference.value > 0.0 ? "higher" : "lower");
  }
  return fmt::format(
      "No difference in {} could be resolved: the 95 % interval of the difference holds 0, and "
      "reaches {} to either side.",
      symbol,
      si_unit(difference.unit).after(significant((difference.high95 - difference.low95) / 2.0, 2)));
}

std::vector<std::string> comparison_cautions(const ComparedPair& pair) {
  const auto& [first, second, comparison] = pair;
  std::vector<std::string> cautions;
  if (first.analysis.verdict != Verdict::consistent) cautions.push_back(result_caution("A", first));
  if (second.analysis.verdict != Verdict::consistent)
    cautions.push_back(result_caution("B", second));
  std::vector<std::string> lone;
  if (lacks_scatter(first.analysis)) lone.emplace_back("A");
  if (lacks_scatter(second.analysis)) lone.emplace_back("B");
  if (!lone.empty()) {
    cautions.push_back(fmt::format(
        "{} {} a single {}. How much a repeat would differ is unknown, and is not in the "
        "uncertainty.",
        listed(lone), lone.size() == 1 ? "is" : "are each", first.analysis.vocabulary.launch));
  }
  if (first.analysis.model != second.analysis.model) {
    cautions.push_back(
        fmt::format("A is from the {} and B from the {}. Expect them to agree only for the same "
                    "surfaces and the same kind of contact.",
                    first.analysis.model, second.analysis.model));
  }
  const auto law_of = [](const StoredResult& result) {
    return result.analysis.law.empty() ? Rig::Fit().law : result.analysis.law;
  };
  if (law_of(first) != law_of(second)) {
    cautions.emplace_back(
        "A and B were fitted with different friction laws, so their μ are not the same quantity.");
  }
  if (std::ranges::any_of(first.input_hashes, [&](const std::string& hash) {
        return pair.second.input_hashes.contains(hash);
      })) {
    cautions.emplace_back(
        "A and B come from the same measurement, at least in part, so the uncertainty of their "
        "difference is overstated.");
  }
  return cautions;
}

std::string comparison_summary(const ComparedPair& pair) {
  constexpr std::size_t kNameColumns = 26;
  const Estimate& difference = pair.comparison.difference;
  TerminalRows rows;
  for (const StoredResult* result : {&pair.first, &pair.second}) {
    rows.push_back({result == &pair.first ? "A" : "B", shortened(result->name, kNameColumns),
                    " " + spelled_out(value_text(headline_of(*result))),
                    " " + pooled_text(result->analysis),
                    " " + std::string(verdict_name(result->analysis.verdict))});
  }
  std::string text =
      aligned("", rows) + "\n" +
      spelled_out(fmt::format("{0}(B) - {0}(A) = {1}   95 %: {2}\n", printable(difference.symbol),
                              value_text(difference), interval_text(difference))) +
      "\n" + paragraph("", comparison_sentence(pair));
  for (const std::string& caution : comparison_cautions(pair))
    text += paragraph("warning: ", caution);
  return text + "\n" + paragraph("", cancellation_text(pair));
}

std::vector<OutputFile> comparison_files(const ComparedPair& pair) {
  const Comparison& comparison = pair.comparison;
  const std::string symbol = "Δ" + symbol_text(comparison.difference.symbol);
  ReportPart part{element_html("h1", "Comparison of two results")};
  part.html += result_box_html(comparison.verdict, "The difference B − A",
                               symbol + " = " + value_text(comparison.difference),
                               "95 % interval " + interval_text(comparison.difference) +
                                   ". The ± is the standard uncertainty.",
                               escaped(with_hard_spaces(comparison_sentence(pair))));
  for (const std::string& caution : comparison_cautions(pair)) {
    part.html +=
        "<p>" + element_html("span", "warning", "unsure") + " " + escaped(caution) + "</p>";
  }
  part.html += results_table_html(pair);
  part.add(pair_figure(pair));
  part.html += element_html("h2", "Uncertainty of the difference") +
               element_html("p", cancellation_text(pair));
  if (!comparison.budget.empty()) {
    part.add(budget_figure({}, comparison.budget, symbol, {"shared by both results", "not shared"},
                           "figures/comparison-budget.svg"));
    part.html += budget_table_html({}, comparison.budget, symbol);
  }
  std::vector<OutputFile> files = std::move(part.figures);
  files.push_back({"comparison.html", page_html({"slipfit comparison", part.html})});
  files.push_back({"comparison.json", comparison_json(pair)});
  return files;
}

}  // namespace slipfit
