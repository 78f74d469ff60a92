#include "base/measurement.h"

#include <algorithm>
#include <cmath>

namespace slipfit {

const MeasuredChannel* Measurement::channel(std::string_view channel_name) const {
  const auto found = std::ranges::find(channels, channel_name, &MeasuredChannel::name);
  return found == channels.end() ? nullptr : &*found;
}

const TimedEvent* Measurement::event(std::string_view event_name) const {
  const auto found = std::ranges::find(events, event_name, &TimedEvent::name);
  return found == events.end() ? nullptr : &*found;
}

Measurement rows_of(Measurement measurement, std::size_t first, std::size_t end) {
  const auto keep = [&](auto& rows) {
    rows.resize(end);
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(first));
  };
  keep(measurement.frame);
  keep(measurement.time_s);
  keep(measurement.readout_share);
  for (MeasuredChannel& channel : measurement.channels) {
    keep(channel.values);
    keep(channel.sigma);
  }
  for (auto& body : measurement.bodies) keep(body);
  return measurement;
}

Measurement retimed(Measurement measurement, double frame_rate_hz) {
  const double factor = measurement.frame_rate_hz / frame_rate_hz;
  measurement.frame_rate_hz = frame_rate_hz;
  for (double& time_s : measurement.time_s) time_s *= factor;
  for (TimedEvent& event : measurement.events) {
    event.time_s *= factor;
    event.u_s *= factor;
  }
  return measurement;
}

double range_of(const MeasuredChannel& channel) {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (const std::optional<double>& value : channel.values) {
    if (!value) continue;
    least = std::min(least, *value);
    most = std::max(most, *value);
  }
  return std::max(most - least, 0.0);
}

}  // namespace slipfit
