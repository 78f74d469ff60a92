#include "calibration/inference/compare.h"

#include <doctest/doctest.h>

#include <cmath>

#include "calibration/inference/estimate.h"

namespace slipfit {
namespace {

// The angle contributes 12, and the tracking 1.
ComparedResult result_at(double value, double angle = 30.0, double degrees_of_freedom = HUGE_VAL) {
  return {make_estimate("mu", "", value, std::hypot(12.0, 1.0), degrees_of_freedom),
          {{.input = "launch.angle",
            .value = angle,
            .u = 0.2,
            .contribution = 12.0,
            .belongs_to_rig = true},
           {.input = "tracking", .contribution = 1.0}},
          degrees_of_freedom,
          Verdict::consistent};
}

TEST_CASE("an input that two results share cancels in their difference") {
  const Comparison same = compare_results(result_at(200.0), result_at(195.0), true);
  CHECK(same.difference.value == -5.0);
  CHECK(same.difference.u == doctest::Approx(std::sqrt(2.0)));
  CHECK(same.independent_u == doctest::Approx(std::sqrt(290.0)));
  CHECK(same.differs);
}

TEST_CASE("nothing cancels between two angles, or on a rig that was set up anew") {
  for (const Comparison& apart : {compare_results(result_at(200.0), result_at(195.0, 35.0), true),
                                  compare_results(result_at(200.0), result_at(195.0)),
                                  compare_results(result_at(200.0), result_at(195.0), false)}) {
    CHECK(apart.difference.u == doctest::Approx(apart.independent_u));
    CHECK(apart.budget.front().input == "launch.angle");
    CHECK_FALSE(apart.differs);
  }
}

TEST_CASE("the few degrees of freedom that the rig's errors hid come back in the difference") {
  // Two degrees for the tracking's part are these for the whole.
  const ComparedResult three_launches = result_at(200.0, 30.0, 2.0 * 145.0 * 145.0);
  CHECK(compare_results(three_launches, three_launches, true).degrees_of_freedom ==
        doctest::Approx(4.0));
}

TEST_CASE("a comparison has the worse of the two verdicts") {
  ComparedResult doubted = result_at(195.0);
  for (const Verdict verdict : {Verdict::inconclusive, Verdict::inconsistent}) {
    doubted.verdict = verdict;
    CHECK(compare_results(result_at(200.0), doubted).verdict == verdict);
  }
}

}  // namespace
}  // namespace slipfit
