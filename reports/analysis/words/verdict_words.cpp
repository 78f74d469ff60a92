#include "reports/analysis/words/verdict_words.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "reports/analysis/text/numbers.h"
#include "reports/analysis/words/finding_words.h"

namespace slipfit {
namespace {

// The most sensitive check of this kind with this outcome, since an error that all launches share
// would have been seen there.
const Check* keenest(const Analysis& analysis, CheckKind kind, CheckOutcome outcome) {
  const Check* best = nullptr;
  for (const Check& check : analysis.checks) {
    if (check.kind != kind || check.outcome != outcome) continue;
    if (best == nullptr || check.smallest_seen < best->smallest_seen) best = &check;
  }
  return best;
}

std::string smallest_seen_text(const Check& check) {
  const ShownUnit unit = fine_unit(check.unit);
  return unit.after(significant(check.smallest_seen * unit.factor, 2));
}

bool any_held_out(const Analysis& analysis) {
  return std::ranges::any_of(analysis.checks, [](const Check& check) {
    return phrases_of(check.kind).held_out && check.outcome != CheckOutcome::no_power;
  });
}

std::string consistent_sentence(const Analysis& analysis) {
  const auto passed = [&](CheckKind kind) { return keenest(analysis, kind, CheckOutcome::passed); };
  std::vector<std::string> what;
  std::vector<std::string> errors;
  const auto add = [&](CheckKind kind, const char* name, const char* suffix) {
    if (const Check* check = passed(kind)) {
      what.emplace_back(name);
      errors.push_back(smallest_seen_text(*check) + suffix);
    }
  };
  add(CheckKind::detachment_time, "time", "");
  add(CheckKind::detachment_position, "place", "");
  std::string held_out = what.empty() ? "" : "the " + listed(what) + " of detachment";
  if (what.empty()) add(CheckKind::forecast, "the end of the motion", "");
  if (what.empty()) add(CheckKind::reference, "the reference μ", " in μ");
  if (what.empty()) add(CheckKind::other_launches, "each launch from the others", " in μ");
  if (!what.empty()) {
    return fmt::format(
        "The model is consistent with the measurement: it predicted {}, held out of the fit, "
        "where an error of {} would have been seen.",
        held_out.empty() ? what.front() : held_out,
        errors.size() > 1 ? errors[0] + " or " + errors[1] : errors[0]);
  }
  const Check* pattern = passed(CheckKind::residual_pattern);
  return fmt::format(
      "The model is consistent with the measurement, but {}: the residuals show no pattern{}.",
      any_held_out(analysis) ? "nothing that was held out confirms it"
                             : "nothing was held out to test it",
      pattern == nullptr
          ? ""
          : ", where one of " + smallest_seen_text(*pattern) + " would have been seen");
}

// The gravest findings, or else the failed checks, as clauses.
std::vector<std::string> objections(const Analysis& analysis) {
  constexpr std::size_t kMostClauses = 2;
  std::vector<std::string> clauses;
  for (const FindingGroup& group : finding_groups(analysis)) {
    if (group.phrases().severity == Severity::problem)
      clauses.push_back(as_clause(group.phrases().title));
  }
  const bool explained = !clauses.empty();
  for (const Check& check : analysis.checks) {
    const std::string clause(phrases_of(check.kind).failure);
    if (!explained && check.outcome == CheckOutcome::failed &&
        std::ranges::find(clauses, clause) == clauses.end()) {
      clauses.push_back(clause);
    }
  }
  clauses.resize(std::min(clauses.size(), kMostClauses));
  return clauses;
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  switch (verdict) {
    case Verdict::consistent:
      return "consistent";
    case Verdict::inconsistent:
      return "inconsistent";
    case Verdict::inconclusive:
      break;
  }
  return "inconclusive";
}

std::string_view outcome_name(CheckOutcome outcome) {
  switch (outcome) {
    case CheckOutcome::passed:
      return "passed";
    case CheckOutcome::failed:
      return "failed";
    case CheckOutcome::differs:
      return "differs";
    case CheckOutcome::no_power:
      break;
  }
  return "no_power";
}

std::string_view rate_source_text(RateSource source) {
  switch (source) {
    case RateSource::user:
      return "as given";
    case RateSource::tag:
      return "from the camera's tag";
    case RateSource::sidecar:
      return "from the camera's side file";
    case RateSource::timestamps:
      return "from the timestamps";
    case RateSource::table_times:
      return "from the table's times";
    case RateSource::assumed:
      break;
  }
  return "assumed";
}

CheckPhrases phrases_of(CheckKind kind) {
  switch (kind) {
    case CheckKind::residual_pattern:
      return {"residual_pattern", "Pattern in the residuals", "the residuals have a pattern"};
    case CheckKind::time_base:
      return {"time_base", "Frame rate", "the frame rate does not fit the motion"};
    case CheckKind::speed_limit:
      return {"speed_limit", "Top speed", "the ball is faster than physics allows"};
    case CheckKind::detachment_time:
      return {"detachment_time", "Time of detachment", "the time of detachment was missed", true};
    case CheckKind::forecast:
      return {"forecast", "End of the motion", "the end of the motion was missed", true};
    case CheckKind::detachment_position:
      return {"detachment_position", "Place of detachment", "the place of detachment was missed",
              true};
    case CheckKind::other_launches:
      return {"other_launches", "μ against the other launches", "the launches differ", true};
    case CheckKind::reference:
      break;
  }
  return {"reference", "Reference μ", "μ differs from the reference", true};
}

std::string verdict_sentence(const Analysis& analysis) {
  if (analysis.verdict == Verdict::consistent) return consistent_sentence(analysis);
  const std::vector<std::string> clauses = objections(analysis);
  const bool failed = analysis.verdict == Verdict::inconsistent;
  const char* fallback = failed ? "a check failed" : "no check had the power to test it";
  return fmt::format("{}: {}{}.",
                     failed ? "The model is inconsistent with the measurement"
                            : "The data cannot tell whether the model holds",
                     clauses.empty() ? fallback : listed(clauses),
                     any_held_out(analysis) ? "" : "; nothing was held out");
}

std::string_view verdict_caution(Verdict verdict) {
  switch (verdict) {
    case Verdict::consistent:
      return "";
    case Verdict::inconsistent:
      return "not valid: do not quote";
    case Verdict::inconclusive:
      break;
  }
  return "not validated";
}

}  // namespace slipfit
