// The positions of bodies, as a measurement holds them before they become a model's channels.
#pragma once

#include <Eigen/Core>
#include <optional>
#include <string_view>
#include <vector>

#include "base/measurement.h"

namespace slipfit {

struct BodyPath {
  std::vector<std::optional<Eigen::Vector2d>> positions;  // With y upwards.
  std::vector<double> sigma;
  std::string unit;
};

// 0 for a measurement that has the model's channels already.
[[nodiscard]] std::size_t body_count(const Measurement& measurement);

// Of the channels "x" and "y" with this ending: "1", or "_pivot". Empty if there are none.
[[nodiscard]] std::optional<BodyPath> path_of(const Measurement& measurement,
                                              std::string_view ending);

// All bodies'. Throws InputError, saying that only `wanted` should be given, for over `at_most`.
[[nodiscard]] std::vector<BodyPath> body_paths(const Measurement& measurement, std::size_t at_most,
                                               std::string_view wanted);

// With no value in any row yet.
[[nodiscard]] MeasuredChannel empty_channel(std::string name, std::string unit, std::size_t rows);

// The bodies of both, in that order, in the frames of the first.
[[nodiscard]] Measurement side_by_side(Measurement first, const Measurement& second);

}  // namespace slipfit
