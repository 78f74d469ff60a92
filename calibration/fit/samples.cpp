#include "calibration/fit/samples.h"

#include <algorithm>
#include <cmath>

#include "base/statistics.h"

namespace slipfit {
namespace {

bool has_reading(const MeasuredChannel& channel, std::size_t row) {
  return channel.values[row] && std::isfinite(*channel.values[row]);
}

void add_channel(Samples& samples, const MeasuredChannel& channel, const ChannelScale& scale) {
  constexpr double kMinSigmaShare = 1e-5;  // Of the range: a simulated track has no noise.
  ChannelSamples own{.first = samples.size()};
  std::vector<double> sigmas;
  for (std::size_t k = 0; k < samples.rows.size(); ++k) {
    const std::size_t row = samples.rows[k];
    if (!has_reading(channel, row)) continue;
    samples.all.push_back({row, k, samples.problem->measurement.frame[row],
                           samples.instants[k].time_s, *channel.values[row]});
    sigmas.push_back(channel.sigma[row]);
  }
  own.end = samples.size();
  const double typical = sample_median(sigmas);
  const double rounding = channel.resolution / std::sqrt(12.0);
  // While the body is slow, rounding errs the same way for many rows: half of it counts as drift.
  own.drift = std::hypot(scale.drift, rounding / 2.0);
  own.min_sigma = std::max({typical, rounding, own.drift, kMinSigmaShare * scale.range});
  for (std::size_t i = 0; i < sigmas.size() && typical > 0.0; ++i) {
    const double sigma = sigmas[i] > 0.0 ? sigmas[i] : typical;
    samples.all[own.first + i].spread =
        std::hypot(sigma, own.drift) / std::hypot(typical, own.drift);
  }
  samples.channels.push_back(own);
}

}  // namespace

Samples Samples::head(std::size_t count) const {
  return samples_of(problem, {rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(count)});
}

Instant instant_of(const Problem& problem, std::size_t row) {
  const Measurement& measurement = problem.measurement;
  const double first_share =
      problem.starts_at_release() ? 0.0 : measurement.readout_share[problem.rows.first];
  return {measurement.time_s[row] - problem.origin_s, measurement.readout_share[row] - first_share};
}

Samples samples_of(std::shared_ptr<const Problem> problem, std::vector<std::size_t> rows) {
  Samples samples{std::move(problem), std::move(rows)};
  const Problem& about = *samples.problem;
  for (const std::size_t row : samples.rows) samples.instants.push_back(instant_of(about, row));
  for (std::size_t c = 0; c < about.scales.size(); ++c) {
    add_channel(samples, about.measurement.channels[c], about.scales[c]);
  }
  return samples;
}

Samples samples_of(std::shared_ptr<const Problem> problem) {
  std::vector<std::size_t> rows;
  for (std::size_t row = problem->rows.first; row < problem->rows.end; ++row) {
    const auto is_read = [&](const MeasuredChannel& channel) { return has_reading(channel, row); };
    if (std::ranges::any_of(problem->measurement.channels, is_read)) rows.push_back(row);
  }
  return samples_of(std::move(problem), std::move(rows));
}

}  // namespace slipfit
