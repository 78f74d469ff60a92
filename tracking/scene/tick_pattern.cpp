#include "tracking/scene/tick_pattern.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/statistics.h"

namespace slipfit {
namespace {

constexpr double kRadiansPerMm = 2.0 * std::numbers::pi / kCellMm;  // Of the first harmonic.
constexpr double kTiny = 1e-9;
constexpr double kMinFade = 0.15;  // Of a harmonic over the one before, in a blurred image.

TickZone zone_of(int harmonic) {
  if (harmonic % kMillimetreHarmonic == 0) return kMillimetreZone;
  return harmonic % 2 == 0 ? kFiveZone : kTenZone;
}

template <typename Row>
double power_of(const Row& row) {
  double power = 0.0;
  for (int k = 2; k < kHarmonics; ++k) power += std::norm(row[k]);
  return power;
}

// The overlap as it would be if the cell were moved back by `shift_mm`.
Harmonics moved_back(Harmonics overlap, double shift_mm) {
  const auto step = std::polar(1.0F, static_cast<float>(kRadiansPerMm * shift_mm));
  std::complex<float> turn = step;
  for (int k = 1; k < kHarmonics; ++k, turn *= step) overlap[k] *= turn;
  return overlap;
}

double agreement(const Harmonics& overlap, int below_harmonic = kHarmonics) {
  double sum = 0.0;
  for (int k = 2; k < below_harmonic; ++k) sum += overlap[k].real();
  return sum;
}

// First by the long ticks alone, and then within half a millimetre, so as not to slip by a tick.
double best_shift_mm(const Harmonics& overlap) {
  const auto best_near = [&](double centre_mm, double step_mm, int below_harmonic) {
    constexpr int kSteps = 7;
    double best = centre_mm;
    double most = 0.0;
    for (int step = -kSteps; step <= kSteps; ++step) {
      const double shift_mm = centre_mm + step * step_mm;
      const double here = agreement(moved_back(overlap, shift_mm), below_harmonic);
      if (here > most) {
        most = here;
        best = shift_mm;
      }
    }
    return best;
  };
  return best_near(best_near(0.0, 0.2, kMillimetreHarmonic), 0.06, kHarmonics);
}

}  // namespace

TickPattern::TickPattern(std::span<const CellSpectrum> cells, const RulerBand& band)
    : band_(band), rows_(band.rows) {
  const auto count = static_cast<float>(cells.size());
  std::vector<double> row_noise;
  std::vector<Amplitudes> variances(band.rows);
  for (int r = 0; r < band.rows; ++r) {
    for (const CellSpectrum& cell : cells) {
      for (int k = 0; k < kHarmonics; ++k) rows_[r][k] += cell.rows[r][k].real() / count;
    }
    std::vector<double> residuals;
    for (const CellSpectrum& cell : cells) {
      double miss = 0.0;
      for (int k = 2; k < kHarmonics; ++k) {
        // The real part also varies with the light and the focus, which shift nothing.
        variances[r][k] += cell.rows[r][k].imag() * cell.rows[r][k].imag() / count;
        miss += std::norm(cell.rows[r][k] - rows_[r][k]);
      }
      residuals.push_back(miss);
    }
    row_noise.push_back(median_of(residuals));
  }
  keep_tick_rows(row_noise, variances);
  for (int k = 2; k < kHarmonics; ++k) {
    for (int r = first_row_; r <= last_row_; ++r) {
      energy_[k] += rows_[r][k] * rows_[r][k];
      noise_[k] += rows_[r][k] * rows_[r][k] * variances[r][k];
    }
    noise_[k] /= energy_[k] + static_cast<float>(kTiny);
  }
  describe_zones(static_cast<int>(cells.size()));
}

// Digits differ from cell to cell, which ticks do not: the tick rows end where they begin.
void TickPattern::keep_tick_rows(const std::vector<double>& noise,
                                 const std::vector<Amplitudes>& variances) {
  constexpr double kLoudNoise = 4.0;    // Times that of the quiet rows.
  constexpr double kNoiseShare = 0.7;   // Of the row's own pattern.
  constexpr double kFadedShare = 0.01;  // Of the long ticks' power.
  const double quiet = quantile_of(noise, 0.25) + kTiny;
  const auto long_ticks = [&](int r) {
    return power_of(rows_[r]) - std::norm(rows_[r][kMillimetreHarmonic]) -
           std::norm(rows_[r][2 * kMillimetreHarmonic]);
  };
  const auto clarity = [&](int r) { return long_ticks(r) / (noise[r] + quiet); };
  int clearest = band_.rows / 2;
  for (int r = band_.rows / 4; r < 3 * band_.rows / 4; ++r) {
    if (clarity(r) > clarity(clearest)) clearest = r;
  }
  clarity_ = long_ticks(clearest) / (noise[clearest] + kTiny);
  const auto has_millimetres = [&](int r) {  // Their aliases are as loud as digits.
    constexpr float kSignificant = 4.0F;
    return 2.0 * long_ticks(r) < power_of(rows_[r]) ||
           std::norm(rows_[r][kMillimetreHarmonic]) >
               kSignificant * variances[r][kMillimetreHarmonic];
  };
  const auto has_ticks = [&](int r) {
    const double power = power_of(rows_[r]);
    const bool has_digits = noise[r] > kLoudNoise * quiet && noise[r] > kNoiseShare * power;
    return power > kFadedShare * long_ticks(clearest) && (!has_digits || has_millimetres(r));
  };
  // Numbers that share a digit repeat nearly as ticks do, but only beyond a gap.
  const auto last_tick_row = [&](int step) {
    constexpr double kGapShare = 0.5;
    constexpr double kRiseShare = 0.05;
    int row = clearest;
    double peak = long_ticks(row);
    for (; row + step >= 0 && row + step < band_.rows && has_ticks(row + step); row += step) {
      peak = std::max(peak, long_ticks(row));
      const bool is_gap = long_ticks(row) < kGapShare * peak &&
                          long_ticks(row + step) - long_ticks(row) > kRiseShare * peak;
      if (is_gap && !has_millimetres(row + step)) break;
    }
    return row;
  };
  first_row_ = last_tick_row(-1);
  last_row_ = last_tick_row(1);
  for (int r = 0; r < band_.rows; ++r) {
    if (r < first_row_ || r > last_row_) std::fill(rows_[r].begin() + 1, rows_[r].end(), 0.0F);
  }
}

void TickPattern::describe_zones(int cell_count) {
  constexpr double kMinSignalToNoise = 3.0;  // Noise alone gives the mean a ratio of about 1.
  std::array<double, kTickZones> chance{};
  std::array<double, kTickZones> weight{};
  for (int k = 2; k < kHarmonics; ++k) {
    Zone& zone = zones_[zone_of(k)];
    zone.energy += energy_[k];
    chance[zone_of(k)] += 1.0 * noise_[k] * (last_row_ - first_row_ + 1) / cell_count;
    for (int r = first_row_; r <= last_row_; ++r) {
      const double say = std::pow(k * rows_[r][k], 2);  // As in the shift that match() finds.
      zone.centre_row += say * r;
      weight[zone_of(k)] += say;
    }
  }
  for (int z = 0; z < kTickZones; ++z) {
    zones_[z].centre_row /= weight[z] + kTiny;
    zones_[z].shown = zones_[z].energy > kMinSignalToNoise * chance[z] + kTiny;
  }
}

Harmonics TickPattern::overlap(const CellSpectrum& cell, int row_shift) const {
  Harmonics sums{};
  const int last = std::min(last_row_, band_.rows - 1 - row_shift);
  for (int r = std::max(first_row_, -row_shift); r <= last; ++r) {
    for (int k = 2; k < kHarmonics; ++k) sums[k] += rows_[r][k] * cell.rows[r + row_shift][k];
  }
  return sums;
}

// Blur bends the end of a slanted tick, in proportion to the slope of its amplitude A across the
// ruler. Weighting the rows by A cancels that, whatever the blur, since the sum of A A' is zero.
std::optional<CellMatch> TickPattern::match(const CellSpectrum& cell) const {
  constexpr int kRowReach = 3;
  constexpr double kMinGain = 0.35;
  constexpr double kMinCorrelation = 0.5;
  int row_shift = 0;
  double shift_mm = 0.0;
  double most = 0.0;
  for (int rows = -kRowReach; rows <= kRowReach; ++rows) {
    const Harmonics sums = overlap(cell, rows);
    const double shift = best_shift_mm(sums);
    if (const double here = agreement(moved_back(sums, shift)); here > most) {
      most = here;
      row_shift = rows;
      shift_mm = shift;
    }
  }
  const auto aligned = [&](int rows) { return moved_back(overlap(cell, rows), shift_mm); };
  const Harmonics sums = aligned(row_shift);

  // The long ticks must agree by themselves: they tell one millimetre from the next.
  double shared = 0.0;
  double expected = kTiny;
  double seen = kTiny;
  for (int k = 2; k < kMillimetreHarmonic; ++k) {
    if (sums[k] == 0.0F) continue;
    shared += sums[k].real();
    expected += energy_[k];
    for (int r = first_row_; r <= last_row_; ++r) {
      const int row = std::clamp(r + row_shift, 0, band_.rows - 1);
      // Only where they are, or the noise of all other rows would count against them.
      if (10.0F * rows_[r][k] * rows_[r][k] * static_cast<float>(last_row_ - first_row_) >=
          energy_[k]) {
        seen += std::norm(cell.rows[row][k]);
      }
    }
  }
  CellMatch found{.correlation = shared / std::sqrt(expected * seen)};
  if (shared < kMinGain * expected || found.correlation < kMinCorrelation) return std::nullopt;

  const double before = agreement(aligned(row_shift - 1));
  const double after = agreement(aligned(row_shift + 1));
  const double between = 0.5 * (after - before) / std::max(2.0 * most - before - after, kTiny);
  found.shift_across_px = (row_shift + std::clamp(between, -1.0, 1.0)) * band_.step_px;
  for (int z = 0; z < kTickZones; ++z) {
    double slope = 0.0;  // Newton's step on the zone's agreement.
    double curvature = 0.0;
    double usual_curvature = 0.0;
    double variance = 0.0;
    for (int k = 2; k < kHarmonics; ++k) {
      if (zone_of(k) != z || sums[k] == 0.0F) continue;
      slope -= 1.0 * k * sums[k].imag();
      curvature += 1.0 * k * k * sums[k].real();
      usual_curvature += 1.0 * k * k * energy_[k];
      variance += 1.0 * k * k * energy_[k] * noise_[k];
    }
    if (!zones_[z].shown || curvature <= 0.5 * kMinGain * usual_curvature) continue;
    found.zones[z] = {shift_mm + slope / (curvature * kRadiansPerMm),
                      band_.w_px(zones_[z].centre_row + row_shift),
                      std::sqrt(variance) / (curvature * kRadiansPerMm)};
  }
  return found;
}

double TickPattern::total(int harmonic) const {
  double sum = 0.0;
  for (int r = first_row_; r <= last_row_; ++r) sum += rows_[r][harmonic];
  return sum;
}

double TickPattern::comb(int row) const {
  return std::hypot(rows_[row][kMillimetreHarmonic], rows_[row][2 * kMillimetreHarmonic]);
}

int TickPattern::comb_row() const {
  int best = first_row_;
  for (int r = first_row_; r <= last_row_; ++r) best = comb(r) > comb(best) ? r : best;
  return best;
}

// Long ticks have a tenth harmonic too, but never one that rises above their sixth and eighth.
bool TickPattern::resolves_millimetres() const {
  constexpr double kMinRise = 1.5;    // About 5 in a sharp image.
  constexpr double kMinShare = 0.01;  // Of all the long ticks.
  const int row = comb_row();
  return shows(kMillimetreZone) && comb(row) > kMinShare * std::abs(total(2)) &&
         comb(row) > kMinRise * std::max(std::abs(rows_[row][6]), std::abs(rows_[row][8]));
}

bool TickPattern::is_metric() const {
  // Within a zone, harmonics fade smoothly. Ticks at a third, a quarter, a fifth or an eighth of
  // the cell would raise theirs to more than twice the one before.
  constexpr double kMaxRise = 1.5;
  constexpr double kMinZoneGapPx = 0.4;
  constexpr double kMinClarity = 1.0;
  const auto share = [&](int harmonic) { return total(harmonic) / total(2); };
  const double odd = std::abs(share(3));  // Negative if x = 0 is on a 5 mm tick.
  const bool smooth = share(4) > kMinFade && share(4) < kMaxRise && odd < 1.0 &&
                      share(6) < kMaxRise * share(4) &&
                      share(8) < kMaxRise * std::max(share(6), 0.5 * share(4)) &&
                      std::abs(share(5)) < kMaxRise * std::max(odd, kMinFade);
  const auto apart = [&](TickZone zone) {
    const double gap_rows = std::abs(zones_[zone].centre_row - zones_[kFiveZone].centre_row);
    return shows(zone) && gap_rows * band_.step_px > kMinZoneGapPx;
  };
  const bool has_two_lengths =
      resolves_millimetres() ? apart(kMillimetreZone) : apart(kTenZone) && odd > kMinFade;
  return smooth && shows(kFiveZone) && has_two_lengths && clarity_ > kMinClarity;
}

bool TickPattern::may_have_longer_period(std::span<const CellSpectrum> double_cells) const {
  constexpr double kMinCoherence = 0.6;
  constexpr double kMinShare = 0.005;  // Of the pattern's strongest row.
  constexpr std::size_t kMinDoubleCells = 5;
  if (double_cells.size() < kMinDoubleCells) return true;
  const auto count = static_cast<float>(double_cells.size());
  double strongest = 0.0;
  for (const Amplitudes& row : rows_) strongest = std::max(strongest, power_of(row));
  for (int r = 0; r < band_.rows; ++r) {
    double coherent = 0.0;
    double all = 0.0;
    for (int k = 3; k < kHarmonics; k += 2) {
      std::complex<float> mean;
      for (const CellSpectrum& cell : double_cells) {
        mean += cell.rows[r][k] / count;
        all += std::norm(cell.rows[r][k]) / count;
      }
      coherent += std::norm(mean);
    }
    if (coherent > kMinCoherence * all && coherent > kMinShare * strongest) return true;
  }
  return false;
}

RulerBand TickPattern::narrowed_band() const {
  constexpr int kMarginRows = 5;
  if (!resolves_millimetres() || !shows(kTenZone)) return band_;
  const int first = first_row_ - kMarginRows;
  return {band_.w_px(first), band_.step_px, last_row_ + kMarginRows - first + 1};
}

int TickPattern::body_side() const {
  const TickZone outer = resolves_millimetres() ? kMillimetreZone : kFiveZone;
  const TickZone inner = shows(kTenZone) ? kTenZone : kFiveZone;
  return zones_[inner].centre_row > zones_[outer].centre_row ? 1 : -1;
}

double TickPattern::edge_w_px(double px_per_mm) const {
  const int outward = -body_side();
  const auto inside = [&](int r) { return r >= 0 && r < band_.rows; };
  if (resolves_millimetres()) {
    int row = comb_row();
    const double half = 0.5 * comb(row);
    while (inside(row + outward) && comb(row + outward) > half) row += outward;
    const double next = inside(row + outward) ? comb(row + outward) : 0.0;
    return band_.w_px(row + outward * (comb(row) - half) / (comb(row) - next));
  }
  constexpr double kReachMm = 6.0;
  const int start = static_cast<int>(std::lround(zones_[kFiveZone].centre_row));
  const auto step_at = [&](int r) { return std::abs(rows_[r + outward][0] - rows_[r][0]); };
  int row = start;
  double largest = 0.0;
  for (int r = start; inside(r + outward); r += outward) {
    if (std::abs(r - start) * band_.step_px > kReachMm * px_per_mm) break;
    if (step_at(r) > largest) {
      largest = step_at(r);
      row = r;
    }
  }
  return band_.w_px(row + 0.5 * outward);
}

}  // namespace slipfit
