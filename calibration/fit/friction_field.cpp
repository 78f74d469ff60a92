#include "calibration/fit/friction_field.h"

#include <Eigen/Cholesky>
#include <Eigen/QR>
#include <cmath>
#include <numbers>

#include "calibration/inference/random.h"

namespace slipfit {
namespace {

// These hold 96 % of the variance at the shortest correlation length.
constexpr Eigen::Index kSines = 20;
constexpr double kMarginShare = 0.25;  // The sines vanish this far outside the range.
constexpr Eigen::Index kIntervals = 32;

struct Weighted {
  double value;
  double weight;
};
// Shares of the range: 8, 15 and 30 mm of the paper's ladder.
constexpr double kLengthShares[] = {0.05, 0.094, 0.19};
// No measurement says how uneven labs' surfaces are, so each doubling is as likely as the last.
constexpr double kFieldSizes[] = {0.0, 0.005, 0.01, 0.02, 0.04, 0.08};
// A size beyond what is accepted is a fault, and gets the odds of one.
constexpr double kBeyondAccepted = 0.01;
// A wall of another material, or an oiled one: the least standard deviation of its excess.
constexpr Weighted kSecondContacts[] = {{0.0, 0.93}, {0.25, 0.06}, {0.6, 0.01}};

double frequency_of(Eigen::Index sine) {  // In radians over the range.
  return std::numbers::pi * static_cast<double>(sine + 1) / (1.0 + 2.0 * kMarginShare);
}

Eigen::VectorXd variances_of(double size, double length_share, std::optional<double> second) {
  constexpr double kNegligible = 1e-9;
  Eigen::VectorXd variances(kSines + (second ? 2 : 1));
  for (Eigen::Index j = 0; j < kSines; ++j) {
    const double spectrum = std::sqrt(2.0 * std::numbers::pi) * length_share *
                            std::exp(-std::pow(frequency_of(j) * length_share, 2) / 2.0);
    variances[j] = size * size * spectrum * 2.0 / (1.0 + 2.0 * kMarginShare);
  }
  variances[kSines] = std::pow(1.2 * size, 2);
  if (second) variances[kSines + 1] = std::pow(std::max(2.0 * size, *second), 2);
  return variances.array() + kNegligible;
}

// Of I + D A D, where D holds the prior standard deviations `scale`.
Eigen::LLT<Eigen::MatrixXd> whitened_factor(const Eigen::MatrixXd& information,
                                            const Eigen::VectorXd& scale) {
  Eigen::MatrixXd matrix = scale.asDiagonal() * information * scale.asDiagonal();
  matrix.diagonal().array() += 1.0;
  return matrix.llt();
}

// The field's columns of the Jacobian, and then the linearised residuals with no field, less what
// the other parameters can take up. By QR, since near sticking the normal equations lose all
// digits.
Eigen::MatrixXd projected(const Solution& fit, double gain, Eigen::Index first,
                          Eigen::Index count) {
  std::vector<Eigen::Index> others;
  for (Eigen::Index i = 0; i < first; ++i) {
    const Parameter& p = fit.parameters[i];
    if (!p.fixed && p.value > p.lower && p.value < p.upper) others.push_back(i);
  }
  const Eigen::Index rows = fit.residuals.size();
  Eigen::MatrixXd basis = Eigen::MatrixXd::Zero(rows + first, std::ssize(others));
  Eigen::MatrixXd left = Eigen::MatrixXd::Zero(rows + first, count + 1);
  left.topRows(rows) << gain * fit.jacobian.middleCols(first, count), gain * fit.residuals;
  for (Eigen::Index j = 0; j < count; ++j) {
    left.col(count) -= fit.parameters[first + j].value * left.col(j);
  }
  for (Eigen::Index i = 0; i < first; ++i) {
    const Parameter& p = fit.parameters[i];
    if (!p.fixed && p.prior) left(rows + i, count) = (p.value - p.prior->mean) / p.prior->u;
  }
  for (Eigen::Index k = 0; k < basis.cols(); ++k) {
    const std::optional<Prior>& prior = fit.parameters[others[k]].prior;
    basis.col(k).head(rows) = gain * fit.jacobian.col(others[k]);
    if (prior) basis(rows + others[k], k) = 1.0 / prior->u;
    basis.col(k).normalize();
  }
  if (others.empty()) return left;
  const Eigen::ColPivHouseholderQR<Eigen::MatrixXd> qr(basis);
  left.applyOnTheLeft(qr.householderQ().adjoint());
  return left.bottomRows(left.rows() - qr.rank());
}

}  // namespace

FrictionField::FrictionField(std::size_t first_slot, double start_m, double range_m,
                             bool has_second_contact, double max_unevenness)
    : first_slot_(first_slot),
      start_m_(start_m),
      spacing_m_(range_m / kIntervals),
      sines_(kIntervals + 3, kSines) {
  for (Eigen::Index k = 0; k < sines_.rows(); ++k) {
    const double share = static_cast<double>(k - 1) / kIntervals + kMarginShare;
    for (Eigen::Index j = 0; j < kSines; ++j) sines_(k, j) = std::sin(frequency_of(j) * share);
  }
  std::vector<Weighted> sizes;
  for (const double size : kFieldSizes) sizes.push_back({size, 1.0});
  while (sizes.back().value < 1.25 * max_unevenness) {
    const double size = 2.0 * sizes.back().value;
    sizes.push_back({size, size < 1.25 * max_unevenness ? 1.0 : kBeyondAccepted});
  }
  if (sizes.back().weight == 1.0) sizes.back().weight = kBeyondAccepted;

  const auto second = [&](double size) {
    return has_second_contact ? std::optional(size) : std::nullopt;
  };
  std::vector<double> weights;
  moderate_ = variances_of(0.04, kLengthShares[1], second(0.1));
  for (const Weighted& size : sizes) {
    for (const double length_share : kLengthShares) {
      for (const Weighted& contact : std::span(kSecondContacts).first(has_second_contact ? 3 : 1)) {
        weights.push_back(size.weight * contact.weight);
        accepted_ += size.weight > kBeyondAccepted ? 1 : 0;
        variances_.conservativeResize(moderate_.size(), std::ssize(weights));
        variances_.rightCols<1>() = variances_of(size.value, length_share, second(contact.value));
      }
    }
  }
  const Eigen::Map<const Eigen::VectorXd> all(weights.data(), std::ssize(weights));
  log_priors_ = (all / all.sum()).array().log();
}

std::vector<Parameter> FrictionField::parameters() const {
  std::vector<Parameter> own;
  for (const double variance : moderate_) own.push_back({.prior = Prior{0.0, std::sqrt(variance)}});
  if (std::ssize(own) > kSines + 1) own.back().lower = -1.0;
  return own;
}

Eigen::RowVectorXd FrictionField::basis_at(double position_m) const {
  const double place = std::clamp<double>((position_m - start_m_) / spacing_m_, 0.0, kIntervals);
  const Eigen::Index first = std::min(static_cast<Eigen::Index>(place), kIntervals - 1);
  const std::array<double, 4> weights = spline_weights(place - static_cast<double>(first));
  Eigen::RowVectorXd basis = Eigen::RowVectorXd::Zero(variances_.rows());
  for (Eigen::Index k = 0; k < 4; ++k) basis.head(kSines) += weights[k] * sines_.row(first + k);
  return basis;
}

FrictionField::Evidence FrictionField::evidence(const Solution& fit, double gain) const {
  const auto first = static_cast<Eigen::Index>(first_slot_);
  const Eigen::Index count = variances_.rows();
  const Eigen::MatrixXd left = projected(fit, gain, first, count);
  const double chi_square = left.col(count).squaredNorm();
  Evidence result;
  result.field_ = this;
  result.information_ = left.leftCols(count).transpose() * left.leftCols(count);
  result.pull_ = -left.leftCols(count).transpose() * left.col(count);
  Eigen::VectorXd logs = log_priors_;
  for (Eigen::Index h = 0; h < logs.size(); ++h) {
    const Eigen::VectorXd scale = variances_.col(h).cwiseSqrt();
    const Eigen::LLT<Eigen::MatrixXd> factor = whitened_factor(result.information_, scale);
    const double explained = factor.matrixL().solve(scale.cwiseProduct(result.pull_)).squaredNorm();
    logs[h] += explained / 2.0 - factor.matrixLLT().diagonal().array().log().sum();
    if (factor.info() != Eigen::Success) logs[h] = -1e300;
  }
  result.probabilities_ = (logs.array() - logs.maxCoeff()).exp();
  result.deviance_ = chi_square - 2.0 * (logs.maxCoeff() + std::log(result.probabilities_.sum()));
  result.probabilities_ /= result.probabilities_.sum();
  return result;
}

double FrictionField::Evidence::probability_of_excess() const {
  return 1.0 - probabilities_.head(field_->accepted_).sum();
}

void FrictionField::Evidence::update_priors(std::span<Parameter> parameters) const {
  const Eigen::VectorXd variances = field_->variances_ * probabilities_;
  for (Eigen::Index j = 0; j < variances.size(); ++j) {
    parameters[field_->first_slot_ + static_cast<std::size_t>(j)].prior = {0.0,
                                                                           std::sqrt(variances[j])};
  }
}

Eigen::MatrixXd FrictionField::Evidence::draws(Eigen::Index count) const {
  Random random(1);
  Eigen::MatrixXd all(pull_.size(), count);
  double reached = 0.0;
  for (Eigen::Index h = 0, done = 0; done < count; ++h) {
    reached += probabilities_[h];
    const Eigen::Index until =
        h + 1 == probabilities_.size() ? count : std::lround(reached * static_cast<double>(count));
    if (until == done) continue;
    const Eigen::VectorXd scale = field_->variances_.col(h).cwiseSqrt();
    const Eigen::LLT<Eigen::MatrixXd> factor = whitened_factor(information_, scale);
    const Eigen::VectorXd centre = factor.matrixL().solve(scale.cwiseProduct(pull_));
    for (; done < until; ++done) {
      Eigen::VectorXd draw = centre;
      for (double& entry : draw) entry += random.normal();
      all.col(done) = scale.cwiseProduct(factor.matrixU().solve(draw));
    }
  }
  return all;
}

}  // namespace slipfit
