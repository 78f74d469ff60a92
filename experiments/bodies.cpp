#include "experiments/bodies.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.h"

namespace slipfit {

std::size_t body_count(const Measurement& measurement) {
  std::size_t count = 0;
  while (measurement.channel(fmt::format("x{}", count + 1)) != nullptr) ++count;
  return count;
}

std::optional<BodyPath> path_of(const Measurement& measurement, std::string_view ending) {
  const MeasuredChannel* x = measurement.channel(fmt::format("x{}", ending));
  const MeasuredChannel* y = measurement.channel(fmt::format("y{}", ending));
  if (x == nullptr || y == nullptr) return std::nullopt;
  BodyPath path{.unit = x->unit};
  for (std::size_t row = 0; row < measurement.rows(); ++row) {
    auto& position = path.positions.emplace_back();
    if (x->values[row] && y->values[row]) position.emplace(*x->values[row], *y->values[row]);
    path.sigma.push_back(std::max(x->sigma[row], y->sigma[row]));
  }
  return path;
}

std::vector<BodyPath> body_paths(const Measurement& measurement, std::size_t at_most,
                                 std::string_view wanted) {
  const std::size_t count = body_count(measurement);
  if (count > at_most) {
    throw InputError(measurement.source, fmt::format("it has {} tracked points", count),
                     fmt::format("Give only {}", wanted));
  }
  std::vector<BodyPath> paths;
  for (std::size_t i = 1; i <= count; ++i)
    paths.push_back(*path_of(measurement, std::to_string(i)));
  return paths;
}

MeasuredChannel empty_channel(std::string name, std::string unit, std::size_t rows) {
  return {std::move(name), std::move(unit), std::vector<std::optional<double>>(rows),
          std::vector<double>(rows)};
}

Measurement side_by_side(Measurement first, const Measurement& second) {
  const std::size_t before = body_count(first);
  first.source += " + " + second.source;
  first.bodies.clear();
  std::ranges::copy(second.findings, std::back_inserter(first.findings));
  for (std::size_t body = 1; body <= body_count(second); ++body) {
    for (const char axis : {'x', 'y'}) {
      const MeasuredChannel& from = *second.channel(fmt::format("{}{}", axis, body));
      MeasuredChannel to =
          empty_channel(fmt::format("{}{}", axis, before + body), from.unit, first.rows());
      for (std::size_t row = 0; row < first.rows(); ++row) {
        const auto same = std::ranges::lower_bound(second.frame, first.frame[row]);
        if (same == second.frame.end() || *same != first.frame[row]) continue;
        to.values[row] = from.values[same - second.frame.begin()];
        to.sigma[row] = from.sigma[same - second.frame.begin()];
      }
      first.channels.push_back(std::move(to));
    }
  }
  return first;
}

}  // namespace slipfit
