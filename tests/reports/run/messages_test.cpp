#include <doctest/doctest.h>

#include "base/text.h"
#include "reports/messages/budget.h"
#include "reports/messages/findings.h"
#include "reports/messages/verdict.h"
#include "tests/reports/run/example_run.h"
#include "tests/test_files.h"

namespace slipfit {
namespace {

using enum FindingKind;
using testing::example_run;

// From the header, since C++ cannot list an enumeration.
std::vector<std::string> declared_kinds() {
  const std::string header = testing::contents_of("base/finding.h");
  std::vector<std::string> names;
  for (const std::string_view line :
       split(std::string_view(header).substr(0, header.find("};")), '\n')) {
    const std::string_view code = trimmed(line.substr(0, line.find("//")));
    if (code.ends_with(',')) names.emplace_back(code.substr(0, code.size() - 1));
  }
  return names;
}

TEST_CASE(
    "every kind of finding has its words, which stay whole without figures, and is in the manual") {
  const std::vector<std::string> kinds = declared_kinds();
  const std::string manual = testing::contents_of("docs/results.md");
  REQUIRE(kinds.size() > 30);
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    CAPTURE(kinds[i]);
    const Finding bare{static_cast<FindingKind>(i)};
    const WordedFinding words = worded(bare);
    CHECK(words.phrases->name == kinds[i]);
    CHECK(words.seen.ends_with('.'));
    CHECK(words.text().find_first_of("{}[]") == std::string::npos);
    for (const char* hole : {" .", " ,", "()", ": ."}) CHECK_FALSE(contains(words.text(), hole));
    CHECK(contains(manual, "`" + std::string(words.phrases->code) + "`"));
  }
}

TEST_CASE("the codes that scripts rely on") {
  for (const FindingKind kind : {wrong_rate, too_fast, rate_changes})
    CHECK(phrases_of(kind).code == "time-base");
  for (const FindingKind kind : {timestamp_gap, repeated_frames, hidden_drop})
    CHECK(phrases_of(kind).code == "dropped-frames");
  const std::pair<FindingKind, std::string_view> codes[] = {{outlier, "outlier"},
                                                            {pushed, "pushed"},
                                                            {friction_law, "friction-law"},
                                                            {detachment, "detachment"},
                                                            {reference_differs, "reference"},
                                                            {scatter, "scatter"},
                                                            {no_led, "no-led"},
                                                            {damaged_file, "damaged"}};
  for (const auto& [kind, code] : codes) CHECK(phrases_of(kind).code == code);
}

TEST_CASE("a finding's figures go into its words") {
  CHECK(worded({pushed, {{"push_rad_s", 0.30412}, {"push_u_rad_s", 0.0123}}}).seen ==
        "The body did not start from rest: it left at 0.304 ± 0.012 rad/s.");
  CHECK(contains(worded({hidden_drop, {{"missing_frames", 3}}, {80}}).seen,
                 "skips 3 frames before frame 80"));
  CHECK(contains(worded({hidden_drop, {{"missing_frames", -1}}, {80}}).seen,
                 "stalls for 1 frame before"));
  CHECK(contains(
      worded({wrong_input, {{"stated", 0.5236}, {"fitted", 0.6109}}, {}, "launch.angle"}).seen,
      "a release angle of 35°, not 30°."));
  CHECK(contains(worded({wrong_input, {{"set_to", 0.06}, {"moved_to", 0.07}}, {}, "a"}).text(),
                 "a was given as 0.06, and the fit moved it to 0.07000."));
  CHECK(contains(worded({outlier, {{"mu_shift", 0.01}}}).effect, "by +0.010."));
  CHECK(contains(worded({outlier, {{"largest_residual", 0.05}}, {}, "phi1 (rad)"}).seen,
                 "50 mrad in φ₁"));
  CHECK(
      contains(worded({friction_law, {{"rival_push", 0.3}}}).seen, "A push at the release would"));
  CHECK(contains(worded({rate_changes}).advice, "original from the phone"));
  CHECK(contains(worded({excluded, {}, {}, "bumped {the} [table]"}).seen, "bumped {the} [table]"));
}

TEST_CASE("findings of a kind are shown as one, gravest first, and a suggested rate before none") {
  Analysis analysis = example_run({.launches = 5}).analysis;
  analysis.findings = {{assumed_rig},
                       {.kind = rate_changes, .launch = 0},
                       {.kind = too_fast, .launch = 1},
                       {.kind = too_fast, .figures = {{"suggested_rate_hz", 120}}, .launch = 2}};
  for (std::size_t i = 0; i < 5; ++i) analysis.findings.push_back({.kind = no_led, .launch = i});
  const std::vector<FindingGroup> groups = finding_groups(analysis);
  REQUIRE(groups.size() == 4);
  CHECK(groups[0].members.front().finding == &analysis.findings[3]);
  CHECK(groups[1].phrases().kind == rate_changes);
  CHECK(groups[2].where == "launches 1–5");
  CHECK(example_lead(analysis, groups[2]).empty());
  CHECK(groups[3].phrases().kind == assumed_rig);
}

TEST_CASE("the verdict says what was held out, and how small an error would have been seen") {
  const std::string video = verdict_sentence(example_run().analysis);
  CHECK(contains(video, "the time of detachment"));
  CHECK(contains(video, "4.2 ms"));
  Analysis table = example_run({.video = false}).analysis;
  CHECK(contains(verdict_sentence(table), "nothing was held out"));
  CHECK(contains(verdict_sentence(table), "0.12 mm"));
  table.verdict = Verdict::inconsistent;
  table.checks.front().outcome = CheckOutcome::failed;
  CHECK(contains(verdict_sentence(table), "the residuals have a pattern"));
  table.findings = {{wrong_rate}};
  CHECK(contains(verdict_sentence(table), "the frame rate does not fit"));
}

TEST_CASE("the verdict names the launch that failed, and what keeps it from judging") {
  Analysis analysis = example_run({.launches = 3}).analysis;
  analysis.verdict = analysis.launches[1].verdict = Verdict::inconsistent;
  analysis.findings = {{.kind = too_fast, .launch = 1}};
  CHECK(contains(verdict_sentence(analysis), "does not describe launch 2: the ball is faster"));
  analysis.verdict = Verdict::inconclusive;
  analysis.findings = {{undetermined}};
  CHECK(contains(verdict_sentence(analysis), "does not determine every parameter"));
}

TEST_CASE("a launch that was left out speaks neither for nor against the result") {
  Analysis analysis = example_run({.launches = 2}).analysis;
  analysis.launches[0].pooled = false;
  analysis.checks.front().smallest_seen = 1e-6;
  analysis.findings = {{.kind = too_fast, .launch = 0}, {.kind = excluded, .launch = 0}};
  CHECK(contains(verdict_sentence(analysis), "4.2 ms"));
  const std::vector<FindingGroup> groups = finding_groups(analysis);
  REQUIRE(groups.size() == 2);
  CHECK(groups[1].phrases().kind == too_fast);
  CHECK(groups[1].severity() == Severity::note);
  CHECK(groups[1].where == "launch 1, left out");
}

TEST_CASE("several release angles count as one input in the advice") {
  const std::vector<BudgetLine> budget{{"tracking", "", {}, {}, 0.2, 0.4},
                                       {"launch.angle", "rad", 0.5, 0.01, 0.17, 0.3},
                                       {"launch.angle", "rad", 0.6, 0.01, 0.17, 0.3}};
  CHECK(contains(budget_advice(budget, 0.3), "release angle makes up 60 %"));
}

TEST_CASE("the budget ends with the one thing that would shrink it most") {
  const std::string advice = budget_advice(example_run().analysis.budget, 0.00213);
  CHECK(contains(advice, "release angle"));
  CHECK(contains(advice, "default of ± 0.20°"));
  CHECK(contains(advice, "0.00095"));  // 0.00213 sqrt(1 - 0.8).
}

}  // namespace
}  // namespace slipfit
