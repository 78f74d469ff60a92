#include "experiments/pendulums/first_guess.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "calibration/fit/raw_track.h"
#include "calibration/inference/distributions.h"
#include "model/ode/scalar.h"
#include "model/systems/pendulum_equations.h"

namespace slipfit::pendulums {
namespace {

constexpr std::size_t kMinRegressedRows = 5;

// The rows in which every ball was seen.
struct Swings {
  std::vector<double> time_s;
  std::vector<std::vector<double>> angles;  // [ball][row]
  std::vector<double> apart_rad;            // The short way round; empty for one ball.

  double step_s() const { return (time_s.back() - time_s.front()) / (time_s.size() - 1.0); }
};

Swings swings_of(const Measurement& track) {
  Swings swings{.angles = std::vector<std::vector<double>>(track.channels.size())};
  for (std::size_t row = 0; row < track.time_s.size(); ++row) {
    if (!track.channels.front().values[row] || !track.channels.back().values[row]) continue;
    swings.time_s.push_back(track.time_s[row]);
    for (std::size_t ball = 0; ball < swings.angles.size(); ++ball) {
      swings.angles[ball].push_back(*track.channels[ball].values[row]);
    }
    if (swings.angles.size() == 1) continue;
    const double apart = swings.angles[0].back() - swings.angles[1].back();
    swings.apart_rad.push_back(std::abs(std::remainder(apart, kTurnRad)));
  }
  return swings;
}

// Rows to a side, over which a second difference stands well above the noise but spans much less
// than a swing.
std::size_t stride_for_swing(const std::vector<double>& angles) {
  const double spread = std::min(sample_deviation(angles), 0.5);
  std::size_t stride = 1;
  for (; 16 * stride < angles.size(); stride *= 2) {
    std::vector<double> bends;
    for (std::size_t k = stride; k + stride < angles.size(); k += stride) {
      bends.push_back(std::abs(angles[k - stride] - 2.0 * angles[k] + angles[k + stride]));
    }
    if (sample_median(bends) > 0.1 * spread) break;
  }
  return stride;
}

// -phi'' = (g/l) sin phi - A sin(phi) sin(Omega t + theta) - [circular] A cos(phi) cos(Omega t +
// theta), with A = e Omega^2 / l, is linear in g/l, A cos(theta) and A sin(theta). Averaged under a
// hat function, its left side is exactly a second divided difference. The last entry is that side.
Eigen::Vector4d averaged_equation(const Swings& swings, std::size_t ball, std::size_t middle,
                                  std::size_t stride, Pivot pivot, double omega) {
  const std::vector<double>& t = swings.time_s;
  const std::vector<double>& phi = swings.angles[ball];
  const std::size_t first = middle - stride;
  const std::size_t last = middle + stride;
  Eigen::Vector4d terms = Eigen::Vector4d::Zero();
  for (std::size_t k = first + 1; k < last; ++k) {
    const std::size_t end = k < middle ? first : last;
    const double weight = (t[k] - t[end]) / (t[middle] - t[end]) * (t[k + 1] - t[k - 1]) / 2.0;
    const double s = sine(phi[k]);
    const double c = pivot == Pivot::circular ? cosine(phi[k]) : 0.0;
    const double drive_s = sine(omega * t[k]);
    const double drive_c = cosine(omega * t[k]);
    terms += weight * Eigen::Vector4d(s, -s * drive_s - c * drive_c, c * drive_s - s * drive_c, 0);
  }
  terms[3] = (phi[middle] - phi[first]) / (t[middle] - t[first]) -
             (phi[last] - phi[middle]) / (t[last] - t[middle]);
  return terms;
}

// The sums of products of the equations' terms. An impact drops out of the two balls' sum, so that
// is used wherever they come close.
Eigen::Matrix4d regress(const Swings& swings, std::size_t stride, Pivot pivot, double omega,
                        double until_s) {
  const auto& apart = swings.apart_rad;
  const double closest = apart.empty() ? 0.0 : std::ranges::min(apart);
  Eigen::Matrix4d sums = Eigen::Matrix4d::Zero();
  for (std::size_t i = 1;; ++i) {
    // At even steps, a fast drive would pass for a slow one.
    const std::size_t k = i * stride + i * i * i / 7 % stride;
    if (k + stride >= swings.time_s.size() || swings.time_s[k] >= until_s) break;
    Eigen::Vector4d terms = averaged_equation(swings, 0, k, stride, pivot, omega);
    if (!apart.empty()) {
      const Eigen::Vector4d second = averaged_equation(swings, 1, k, stride, pivot, omega);
      const auto [least, most] = std::minmax_element(&apart[k - stride], &apart[k + stride] + 1);
      if (*least - closest < (*most - *least) + 0.1 * closest) {
        terms += second;
      } else {
        sums += second * second.transpose();
      }
    }
    sums += terms * terms.transpose();
  }
  return sums;
}

struct Drive {
  double omega = 0.0;
  Eigen::Vector3d coefficients = Eigen::Vector3d::Zero();
  double evidence = -HUGE_VAL;  // The log of its likelihood, over that of gravity alone.
};

constexpr double kCycles = 30.0;  // Of the drive, that are searched.

Drive drive_at(const Swings& swings, Pivot pivot, double omega) {
  const double period_s = kTurnRad / std::abs(omega);
  const auto stride = static_cast<std::size_t>(
      std::clamp(period_s / 8.0 / swings.step_s(), 1.0, swings.time_s.size() / 16.0 + 1.0));
  const Eigen::Matrix4d sums = regress(swings, stride, pivot, omega, kCycles * period_s);
  const Eigen::Vector3d moments = sums.topRightCorner<3, 1>();
  const Eigen::Vector3d coefficients = sums.topLeftCorner<3, 3>().inverse() * moments;
  const double left_share = (sums(3, 3) - coefficients.dot(moments)) /
                            (sums(3, 3) - moments[0] * moments[0] / sums(0, 0));
  const double equations = std::min(kCycles * period_s, swings.time_s.back()) / swings.step_s() /
                           static_cast<double>(stride);
  return {omega, coefficients, -equations / 2.0 * std::log(left_share)};
}

// From three cycles in the record to four rows a cycle, in steps that slip an eighth of a cycle.
Drive find_drive(const Swings& swings, Pivot pivot, double sense) {
  Drive best{kTurnRad / swings.time_s.back()};
  for (double omega = 3.0 * best.omega; omega < kTurnRad / (4.0 * swings.step_s());
       omega *= 1.0 + 1.0 / (8.0 * kCycles)) {
    const Drive drive = drive_at(swings, pivot, sense * omega);
    if (drive.evidence > best.evidence) best = drive;
  }
  return best;
}

void suggest_length(Settings& s, double length_m) {
  if (std::isfinite(length_m) && length_m > 0.0) s.suggest("l", length_m);
}

Settings with_drive(Settings s, const Drive& drive) {
  if (!drive.coefficients.allFinite()) return s;
  const double e_over_l = drive.coefficients.tail<2>().norm() / (drive.omega * drive.omega);
  // Under a strong drive, gravity's part is the less certain.
  suggest_length(s, s.is_given("e") ? s["e"] / e_over_l : s["g"] / drive.coefficients[0]);
  s.suggest("Omega", drive.omega);
  s.suggest("e", e_over_l * s["l"]);
  s.suggest("theta", std::atan2(drive.coefficients[2], drive.coefficients[1]));
  return s;
}

std::vector<Settings> guess_fields(const Swings& swings, Settings s) {
  const auto pivot = static_cast<Pivot>(static_cast<int>(s["pivot"]));
  if (pivot == Pivot::fixed || s["Omega"] == 0.0 || s["e"] == 0.0) {
    const Eigen::Matrix4d sums =
        regress(swings, stride_for_swing(swings.angles[0]), Pivot::fixed, 0.0, HUGE_VAL);
    suggest_length(s, s["g"] * sums(0, 0) / sums(0, 3));
    return {s};
  }
  if (s.is_given("Omega")) return {with_drive(s, drive_at(swings, pivot, s["Omega"]))};
  Drive drive = find_drive(swings, pivot, 1.0);
  if (pivot == Pivot::vertical) return {with_drive(s, drive)};
  // Small swings feel only the sideways part of a circle, which hardly tells its sense.
  Drive reversed = find_drive(swings, pivot, -1.0);
  if (reversed.evidence > drive.evidence) std::swap(drive, reversed);
  return {with_drive(s, drive), with_drive(s, reversed)};
}

}  // namespace

void count_angles_from_below(Measurement& track) {
  constexpr double kQuarterTurn = kTurnRad / 4.0;
  constexpr double kMaxOffRad = 0.2;
  constexpr double kMinExplained = 0.5;
  const Swings swings = swings_of(track);
  if (swings.time_s.size() < kMinRegressedRows) return;
  // A circle at rest gives the terms sin(phi) and -cos(phi), which make up sin(phi - down).
  const Eigen::Matrix4d sums =
      regress(swings, stride_for_swing(swings.angles[0]), Pivot::circular, 0.0, HUGE_VAL);
  const Eigen::Vector2d moments = sums.topRightCorner<2, 1>();
  const Eigen::Vector2d pull = sums.topLeftCorner<2, 2>().inverse() * moments;
  const double down_rad = std::atan2(pull[1], pull[0]);
  const double quarters = std::round(down_rad / kQuarterTurn);
  const auto is_down = [&](double angle_rad) {
    return std::abs(std::remainder(angle_rad - quarters * kQuarterTurn, kTurnRad)) < kMaxOffRad;
  };
  const bool passes_it = std::ranges::any_of(swings.angles[0], is_down);
  if (quarters == 0.0 || !is_down(down_rad) || !passes_it ||
      pull.dot(moments) < kMinExplained * sums(3, 3))
    return;
  for (MeasuredChannel& ball : track.channels) {
    for (auto& angle_rad : ball.values) {
      if (angle_rad) *angle_rad -= quarters * kQuarterTurn;
    }
  }
  track.findings.push_back(
      {.kind = FindingKind::inferred_units,
       .subject = std::abs(quarters) == 1.0 ? "angle: from level" : "angle: from upright",
       .source = track.source});
}

std::vector<Settings> guess_pendulums(const Settings& given, const Measurement& track) {
  Settings s = given;
  for (std::size_t ball = 0; ball < track.channels.size(); ++ball) {
    const TrackStart start = start_of(track, ball);
    s.suggest(ball == 0 ? "phi1_0" : "phi2_0", start.value);
    s.suggest(ball == 0 ? "rate1_0" : "rate2_0", start.rate);
  }
  const Swings swings = swings_of(track);
  if (swings.time_s.size() < kMinRegressedRows) return {s};
  std::vector<Settings> fields = guess_fields(swings, s);
  if (swings.apart_rad.empty()) return fields;

  std::vector<Settings> guesses;
  for (Settings& guess : fields) {
    // First comes a start on which the balls never meet. If that fits, no graze may be invented at
    // their closest approach, which would pass for a measurement of r.
    const double touching_m = guess["l"] * std::sin(std::ranges::min(swings.apart_rad) / 2.0);
    guess.suggest("r", touching_m / 4.0);
    guesses.push_back(guess);
    guess.suggest("r", touching_m);
    for (const double kd : {0.8, 0.4, 0.05}) {
      guess.suggest("kd", kd);
      guesses.push_back(guess);
    }
  }
  return guesses;
}

}  // namespace slipfit::pendulums
