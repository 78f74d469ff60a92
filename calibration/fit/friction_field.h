// Friction that varies along the way, as a Gaussian process whose size the data choose.
//
// The relative variation has the covariance s^2 exp(-(dx / l)^2 / 2). It is a sum of sines, whose
// amplitudes are then independent (Solin and Sarkka 2020, "Hilbert space methods for reduced-rank
// Gaussian process regression"), so that they are parameters like any other. The excess at rest has
// the standard deviation 1.2 s, and that of a second contact 2 s or, now and then, far more.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <span>
#include <vector>

#include "calibration/solver/least_squares.h"
#include "model/contact/unevenness.h"

namespace slipfit {

class FrictionField {
 public:
  // Its slots follow each other from `first_slot`. `max_unevenness` is what the user accepts.
  FrictionField(std::size_t first_slot, double start_m, double range_m, bool has_second_contact,
                double max_unevenness);

  [[nodiscard]] std::size_t first_slot() const { return first_slot_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(variances_.rows()); }
  [[nodiscard]] bool holds(std::size_t slot) const { return slot - first_slot_ < size(); }

  // At 0, with priors for a moderately uneven surface.
  [[nodiscard]] std::vector<Parameter> parameters() const;

  template <typename T>
  [[nodiscard]] Unevenness<T> unevenness(std::span<const T> own) const {
    // With no value and no derivative in it, the model runs several times as fast without it.
    if (std::ranges::all_of(own, [](const T& x) { return is_nothing(x); })) return {};
    Unevenness<T> result{std::vector<T>(static_cast<std::size_t>(sines_.rows())), start_m_,
                         spacing_m_};
    for (Eigen::Index j = 0; j < sines_.cols(); ++j) {
      for (Eigen::Index k = 0; k < sines_.rows(); ++k) result.knots[k] += own[j] * sines_(k, j);
    }
    result.at_rest = own[sines_.cols()];
    if (std::ssize(own) > sines_.cols() + 1) result.second_contact = own.back();
    return result;
  }

  // The variation at a position is this row's product with the field's parameters.
  [[nodiscard]] Eigen::RowVectorXd basis_at(double position_m) const;

  // What a fit says of s, l and the second contact, from its linearisation: no refit is needed.
  class Evidence {
   public:
    // -2 ln of the marginal likelihood: the fit's chi-square, with the field integrated out.
    [[nodiscard]] double deviance() const { return deviance_; }
    // That the field is of a size beyond what is accepted.
    [[nodiscard]] double probability_of_excess() const;
    // Sets each prior to the average of its variance over the hyperparameters.
    void update_priors(std::span<Parameter> parameters) const;
    // Seeded draws of the field's parameters, a column each.
    [[nodiscard]] Eigen::MatrixXd draws(Eigen::Index count) const;

   private:
    friend FrictionField;
    const FrictionField* field_ = nullptr;
    Eigen::MatrixXd information_;  // With all other parameters eliminated.
    Eigen::VectorXd pull_;
    Eigen::VectorXd probabilities_;
    double deviance_ = 0.0;
  };
  // With the residuals multiplied by `gain`, for another noise level than the fit's.
  [[nodiscard]] Evidence evidence(const Solution& fit, double gain = 1.0) const;

 private:
  static bool is_nothing(double x) { return x == 0.0; }
  template <typename Jet>
  static bool is_nothing(const Jet& x) {
    return x.a == 0.0 && x.v.isZero(0.0);
  }

  std::size_t first_slot_;
  double start_m_;
  double spacing_m_;
  Eigen::MatrixXd sines_;      // A row for each knot.
  Eigen::MatrixXd variances_;  // Of the parameters: a column for each set of hyperparameters.
  Eigen::Index accepted_ = 0;  // So many of the columns, from the first, are of accepted sizes.
  Eigen::VectorXd log_priors_;
  Eigen::VectorXd moderate_;
};

}  // namespace slipfit
