#include "acquisition/tables/track_motion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "acquisition/tables/series.h"
#include "base/statistics.h"

namespace slipfit {
namespace {

// The samples that have a position, and a y too if most of them do.
struct Path {
  std::vector<double> x;
  std::vector<double> y;
  bool has_y = false;
};

Path path_of(const TableTrack& track) {
  const auto is_pair = [](const TrackRow& sample) { return sample.x && sample.y; };
  Path path{.has_y = 2 * static_cast<std::size_t>(std::ranges::count_if(track.samples, is_pair)) >
                     track.rows()};
  for (const TrackRow& sample : track.samples) {
    if (!sample.x || (path.has_y && !sample.y)) continue;
    path.x.push_back(*sample.x);
    path.y.push_back(path.has_y ? *sample.y : 0.0);
  }
  return path;
}

// What a running median changes: next to nothing in a launch, and about one sigma in noise.
double noise_of(const std::vector<double>& values) {
  constexpr double kBelowTypos = 0.7;
  std::vector<double> changes = despiked(values);
  for (std::size_t i = 0; i < values.size(); ++i) changes[i] = std::abs(changes[i] - values[i]);
  return quantile_of(changes, values.size() > 2 * kMinRows ? kBelowTypos : 0.0);
}

struct Line {
  Pixel direction{1.0, 0.0};
  bool is_straight = true;
};

// The principal axis, pointing to the position farthest from the start.
Line line_of(const Path& path) {
  constexpr double kLargestBend = 0.012;  // RMS, of the travel. The body's centre has about 0.03.
  constexpr double kLevel = 0.25;
  const std::vector<double> x = despiked(path.x);
  const std::vector<double> y = despiked(path.y);
  const auto count = static_cast<double>(x.size());
  Pixel far, mean;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (std::hypot(x[i] - x[0], y[i] - y[0]) > std::hypot(far.x, far.y))
      far = {x[i] - x[0], y[i] - y[0]};
    mean = {mean.x + x[i] / count, mean.y + y[i] / count};
  }
  double xx = 0.0, xy = 0.0, yy = 0.0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    xx += (x[i] - mean.x) * (x[i] - mean.x);
    xy += (x[i] - mean.x) * (y[i] - mean.y);
    yy += (y[i] - mean.y) * (y[i] - mean.y);
  }
  const double across = std::max(0.0, (xx + yy - std::hypot(xx - yy, 2 * xy)) / 2);
  const double allowed =
      kLargestBend * std::hypot(far.x, far.y) + 2 * std::min(noise_of(path.x), noise_of(path.y));
  Line line{.is_straight = std::sqrt(across / count) <= allowed};
  const double angle = std::atan2(2 * xy, xx - yy) / 2;
  line.direction = {std::cos(angle), std::sin(angle)};
  // The ball hops after the landing, or y is something else: then x alone is the best there is.
  if (!line.is_straight && std::abs(far.y) < kLevel * std::abs(far.x)) line = {};
  if (line.direction.x * far.x + line.direction.y * far.y < 0.0) {
    line.direction = {-line.direction.x, -line.direction.y};
  }
  return line;
}

// The first position, unless it leaps far more than the next ones do.
double start_of(const std::vector<double>& positions, const std::vector<double>& clock) {
  constexpr double kLeap = 4.0;
  if (positions.size() < kMinRows) return positions.front();
  const double later =
      std::max(std::abs(positions[3] - positions[1]), std::abs(positions[4] - positions[2]));
  const double waited = clock[3] > clock[1] ? (clock[1] - clock[0]) / (clock[3] - clock[1]) : 1.0;
  const double scatter = 2 * noise_of(positions) + last_place(positions);
  const bool is_typo =
      std::abs(positions[0] - positions[1]) > kLeap * (later * std::max(1.0, waited) + scatter);
  return positions[is_typo ? 1 : 0];
}

Numbers clocks_of(const TableTrack& track) {
  Numbers clock;
  for (const TrackRow& sample : track.samples) clock.push_back(track.clock(sample));
  return clock;
}

[[noreturn]] void refuse_order(const TrackRow& sample, double clock, std::string_view fault) {
  refuse_table(fmt::format("the time or frame on line {}, {}, {}", sample.line, clock, fault),
               "Correct it; if several launches share the table, add a column \"launch\"");
}

}  // namespace

void put_in_order(TableTrack& track) {
  std::vector<TrackRow>& samples = track.samples;
  std::erase_if(samples, [&](const TrackRow& sample) { return !track.clock(sample); });
  const std::vector<double> clock = present(clocks_of(track));
  const std::vector<double> steps = steps_of(clock);
  // A row that was added later, or moved by sorting, falls among the others; a typo need not.
  if (std::ranges::count_if(steps, [](double step) { return step < 0.0; }) == 1 &&
      clock.size() >= kMinRows) {
    const double least = quantile_of(clock, 1.0 / static_cast<double>(clock.size() - 1));
    const double most = quantile_of(clock, 1.0 - 1.0 / static_cast<double>(clock.size() - 1));
    const double margin = (most - least) / 2;
    for (std::size_t i = 0; i < clock.size(); ++i) {
      if (clock[i] < least - margin || clock[i] > most + margin)
        refuse_order(samples[i], clock[i], "is far out of order");
    }
  }
  std::ranges::stable_sort(samples, {},
                           [&](const TrackRow& sample) { return *track.clock(sample); });

  // Times that are rounded more coarsely than their step repeat all along; others never do.
  constexpr std::size_t kRowsPerRoundedRepeat = 8;
  const auto same_clock = [&](const TrackRow& a, const TrackRow& b) {
    return track.clock(a) == track.clock(b);
  };
  const std::size_t repeats = std::ranges::count(steps_of(present(clocks_of(track))), 0.0);
  const auto is_copy = [&](const TrackRow& a, const TrackRow& b) {
    return same_clock(a, b) && a.x == b.x;
  };
  if (!track.has_frames && repeats * kRowsPerRoundedRepeat > samples.size()) return;
  samples.erase(std::unique(samples.begin(), samples.end(), is_copy), samples.end());
  if (const auto twin = std::ranges::adjacent_find(samples, same_clock); twin != samples.end()) {
    refuse_order(twin[1], *track.clock(*twin), fmt::format("is also on line {}", twin->line));
  }
}

Numbers displacements(const TableTrack& track) {
  const Path path = path_of(track);
  if (path.x.empty()) return Numbers(track.samples.size());
  const Pixel direction = line_of(path).direction;
  const double across =
      direction.x * quantile_of(path.y, 0.5) - direction.y * quantile_of(path.x, 0.5);
  Numbers positions;
  std::vector<double> clock;
  for (const TrackRow& sample : track.samples) {
    std::optional<double>& position = positions.emplace_back();
    if (sample.x && path.has_y && sample.y) {
      position = direction.x * *sample.x + direction.y * *sample.y;
    } else if (sample.x && !path.has_y) {
      position = direction.x * *sample.x;
    } else if (sample.x && std::abs(direction.x) > std::abs(direction.y)) {
      position = (*sample.x + direction.y * across) / direction.x;  // Where the line has this x.
    }
    if (position) clock.push_back(*track.clock(sample));
  }
  const double start = start_of(present(positions), clock);
  for (std::optional<double>& position : positions) {
    if (position) *position -= start;
  }
  return positions;
}

double clock_at(const Numbers& clock, const Numbers& displacement, double level) {
  std::vector<double> times;
  std::vector<double> positions;
  for (std::size_t i = 0; i < clock.size(); ++i) {
    if (!clock[i] || !displacement[i]) continue;
    times.push_back(*clock[i]);
    positions.push_back(*displacement[i]);
  }
  positions = despiked(positions);
  for (std::size_t i = 1; i < positions.size(); ++i) {
    if (positions[i] < level) continue;
    if (positions[i - 1] >= level) return times[i - 1];
    return std::lerp(times[i - 1], times[i],
                     (level - positions[i - 1]) / (positions[i] - positions[i - 1]));
  }
  return times.empty() ? 0.0 : times.back();
}

Motion motion_of(const TableTrack& track) {
  constexpr double kTravelPerNoise = 15.0;
  constexpr double kTravelPerRounding = 4.0;
  const Numbers along = displacements(track);
  const std::vector<double> positions = present(along);
  if (positions.empty()) return {};
  const Path path = path_of(track);
  const Line line = line_of(path);
  const Numbers clock = clocks_of(track);
  Motion motion{.travel = std::ranges::max(despiked(positions)),
                .direction = track.is_upright ? Pixel{0.0, 1.0} : line.direction,
                .is_straight = line.is_straight};
  const double rounding =
      last_place(std::abs(line.direction.x) > std::abs(line.direction.y) ? path.x : path.y);
  motion.moves = motion.travel > kTravelPerNoise * noise_of(positions) &&
                 motion.travel > kTravelPerRounding * rounding;
  for (std::size_t i = along.size(); i-- > 0;) {
    if (along[i]) motion.first_clock = *clock[i];
    if (along[along.size() - 1 - i]) motion.last_clock = *clock[along.size() - 1 - i];
  }
  motion.halfway_clock = clock_at(clock, along, motion.travel / 2);
  return motion;
}

std::vector<TableTrack> split_at_returns(const TableTrack& track) {
  constexpr double kWayBack = 0.6;  // Of the travel. A rebound from the groove's end is less.
  constexpr double kAtRest = 0.005;
  const Numbers along = displacements(track);
  const std::vector<double> positions = despiked(present(along));
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < along.size(); ++i) {
    if (along[i]) rows.push_back(i);
  }
  const double travel = std::ranges::max(positions);

  std::vector<TableTrack> pieces;
  TableTrack empty = track;
  empty.samples.clear();
  for (std::size_t first = 0; first < positions.size();) {
    std::size_t far = first;
    std::size_t end = first;
    for (; end < positions.size() && positions[far] - positions[end] < kWayBack * travel; ++end) {
      if (positions[end] >= positions[far]) far = end;
    }
    const std::size_t last_row = end == positions.size() ? along.size() - 1 : rows[far];
    if (pieces.empty() || positions[far] - positions[first] > kWayBack * travel / 2) {
      check_limit(pieces.size() + 1, kMaxTracks, "launches");
      pieces.emplace_back(empty).samples.assign(
          track.samples.begin() + static_cast<std::ptrdiff_t>(first == 0 ? 0 : rows[first]),
          track.samples.begin() + static_cast<std::ptrdiff_t>(last_row + 1));
    }
    // The next launch begins where the ball has come to rest again.
    std::size_t nearest = end;
    for (std::size_t i = end;
         i < positions.size() && positions[i] - positions[nearest] < kWayBack * travel / 2; ++i) {
      if (positions[i] < positions[nearest]) nearest = i;
    }
    for (first = end;
         first < positions.size() && positions[first] > positions[nearest] + kAtRest * travel;)
      ++first;
  }
  return pieces;
}

}  // namespace slipfit
