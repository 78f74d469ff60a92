#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "base/statistics.h"
#include "calibration/inference/distributions.h"
#include "calibration/inference/estimate.h"
#include "calibration/inference/noise.h"
#include "calibration/inference/pooling.h"
#include "calibration/inference/random.h"
#include "calibration/inference/verdict.h"

namespace slipfit {
namespace {

// With a sigma of 1, and the correlation `memory` between neighbours.
std::vector<double> noise_with(Random& random, std::size_t count, double memory = 0.0) {
  std::vector<double> values{random.normal()};
  while (values.size() < count) {
    values.push_back(memory * values.back() + std::sqrt(1.0 - memory * memory) * random.normal());
  }
  return values;
}

TEST_CASE("quantiles are those of the printed tables") {
  CHECK(coverage_factor95(4.0) == doctest::Approx(2.776).epsilon(2e-4));
  CHECK(coverage_factor95(HUGE_VAL) == doctest::Approx(1.960).epsilon(2e-4));
  CHECK(chi_square_limit(0.05, 2.0) == doctest::Approx(5.991).epsilon(2e-4));
  CHECK(gain_limit(0.05, 2.0, 10.0) == doctest::Approx(2 * 4.103).epsilon(2e-4));
  CHECK(sample_quantile({4.0, 1.0, 3.0, 2.0}, 0.25) == 1.75);
  const VariancePart half[] = {{.u = 1.0, .degrees_of_freedom = 3.0}};
  CHECK(effective_degrees_of_freedom(std::sqrt(2.0), half) == doctest::Approx(12.0));
}

TEST_CASE("an interval that is cut at a bound keeps its reach the other way") {
  const Estimate cut = bounded_below(make_estimate("mu", "", -0.5, 1.0, HUGE_VAL), 0.0);
  CHECK(cut.value == 0.0);
  CHECK(cut.low95 == 0.0);
  CHECK(cut.high95 == doctest::Approx(1.96).epsilon(1e-3));
}

TEST_CASE("correlated errors count as fewer independent ones") {
  Random random(1);
  const NoiseLevel white = noise_level(noise_with(random, 4000), 0.0);
  CHECK(white.effective_sigma() == doctest::Approx(1.0).epsilon(0.03));
  // (1 + 0.8) / (1 - 0.8) points are worth one.
  const NoiseLevel slow = noise_level(noise_with(random, 4000, 0.8), 0.0);
  CHECK(slow.inflation == doctest::Approx(9.0).epsilon(0.2));
}

TEST_CASE("spikes do not raise the robust sigma") {
  Random random(2);
  std::vector<double> values = noise_with(random, 2000);
  for (std::size_t i = 0; i < values.size(); i += 200) values[i] += 100.0;
  CHECK(robust_white_sigma(values) == doctest::Approx(1.0).epsilon(0.05));
}

TEST_CASE("noise fails the check of patterns as rarely as asked, and a pattern as large as said") {
  Random random(3);
  int false_alarms = 0;
  int seen = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> values = noise_with(random, 100);
    const Check noise = check_residual_pattern(values, {.significance = 0.01});
    false_alarms += noise.outcome == CheckOutcome::failed;
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] +=
          2.0 * noise.smallest_seen * std::sqrt(2.0) * std::sin(0.1 * static_cast<double>(i));
    }
    seen += check_residual_pattern(values, {.significance = 0.01}).outcome == CheckOutcome::failed;
    const Check allowed = check_residual_pattern(values, {.allowance = 5.0, .significance = 0.01});
    REQUIRE(allowed.outcome == CheckOutcome::passed);
  }
  CHECK(false_alarms <= 33);  // Binomial(2000, 0.01): mean 20, standard deviation 4.4.
  CHECK(seen >= 1960);
  CHECK(check_residual_pattern(noise_with(random, 5), {}).outcome == CheckOutcome::no_power);
}

TEST_CASE("pooled intervals cover the mean from two launches on, whatever their scatter") {
  Random random(7);
  for (const int launches : {2, 3, 10}) {
    for (const double scatter : {0.0, 0.01, 0.04}) {
      int covered = 0;
      for (int run = 0; run < 300; ++run) {
        std::vector<OwnValue> values;
        for (int k = 0; k < launches; ++k) {
          const double u = random.uniform(0.002, 0.008);
          values.push_back({scatter * random.normal() + u * random.normal(), u});
        }
        const Pooled pooled = pool(values, 0.03);
        covered += std::abs(pooled.value) <= 1.96 * pooled.u();
      }
      INFO(launches, " launches that scatter by ", scatter);
      CHECK(covered >= 274);  // Binomial(300, 0.95): mean 285, standard deviation 3.8.
      if (launches == 10 && scatter > 0.0) CHECK(covered <= 296);
    }
  }
}

TEST_CASE("Student's quantile follows from its mixture of normal distributions") {
  CHECK(quantile_of_sum(student_mixture(2.0, 5.0), 0.0, 0.975) ==
        doctest::Approx(2.0 * 2.5706).epsilon(0.01));
  CHECK(quantile_of_sum({{1.0, 1.0, 3.0}}, 4.0, 0.975) == doctest::Approx(1.0 + 5.0 * 1.959964));
}

TEST_CASE("launches that agree are weighted by their variances") {
  const std::vector<OwnValue> values{{1.0, 1.0}, {2.0, 2.0}};
  const Pooled pooled = pool_at(values, observed_scatter(values));
  CHECK(pooled.value == doctest::Approx(1.2));
  CHECK(pooled.u() == doctest::Approx(std::sqrt(0.8)));
  CHECK_FALSE(scatters(values));
}

TEST_CASE("only a check of the model with power decides the verdict") {
  const auto check = [](CheckKind kind, double error, double u) {
    return judged({.kind = kind, .measured = error, .u_validation = u}, 2.0, 10.0);
  };
  const Check passed = check(CheckKind::detachment_time, 1.9, 1.0);
  const Check failed = check(CheckKind::detachment_time, 2.1, 1.0);
  const Check blind = check(CheckKind::detachment_time, 0.0, 6.0);
  const Check reference = check(CheckKind::reference, 9.0, 1.0);
  const Check slow = check(CheckKind::speed_limit, 0.0, 1.0);
  CHECK(verdict_from(std::vector{passed, blind, reference}) == Verdict::consistent);
  CHECK(verdict_from(std::vector{passed, failed}) == Verdict::inconsistent);
  CHECK(verdict_from(std::vector{blind, reference, slow}) == Verdict::inconclusive);
}

}  // namespace
}  // namespace slipfit
