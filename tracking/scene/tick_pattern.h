// What one cell of this ruler looks like, learned from the image, and where each cell shows it.
//
// No single tick is ever detected. Ticks are symmetric about x = 0, so the pattern is the real part
// of the cells' mean spectrum, and a cell's phase against it tells where the cell lies.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "tracking/scene/ruler_map.h"

namespace slipfit {

// Ticks of three lengths put three sets of harmonics in three zones across the ruler.
enum TickZone {
  kMillimetreZone,  // Harmonics 10 and 20, next to the edge.
  kFiveZone,        // The other even ones, where only 5 and 10 mm ticks reach.
  kTenZone,         // The odd ones, where only 10 mm ticks reach.
  kTickZones
};

struct CellMatch {
  struct Zone {
    double shift_mm = 0.0;  // From where the map expects the ticks.
    double w_px = 0.0;      // Where across the ruler that holds.
    double sigma_mm = 0.0;  // From the noise alone.
  };
  std::array<std::optional<Zone>, kTickZones> zones;
  double shift_across_px = 0.0;
  double correlation = 0.0;  // Of the long ticks with the pattern's.
};

class TickPattern {
 public:
  // From cells that the map already fits.
  TickPattern(std::span<const CellSpectrum> cells, const RulerBand& band);

  // Empty where the cell is covered, or lies beyond the ruler.
  [[nodiscard]] std::optional<CellMatch> match(const CellSpectrum& cell) const;

  // Whether cells hold ten millimetres: inches, and half or twice the scale, have other spectra.
  [[nodiscard]] bool is_metric() const;
  // Whether cells twice as long, in the same band, show ticks that the pattern lacks, or are too
  // few to tell.
  [[nodiscard]] bool may_have_longer_period(std::span<const CellSpectrum> double_cells) const;
  // +1 if the ticks point from the edge towards greater w, or else -1.
  [[nodiscard]] int body_side() const;
  [[nodiscard]] bool resolves_millimetres() const;
  // Whether x = 0 lies on a 10 mm tick, and not halfway between two.
  [[nodiscard]] bool starts_on_centimetre() const { return total(3) * total(2) > 0.0; }
  // The graduated edge: where the millimetre ticks end or, without them, the brightness steps.
  [[nodiscard]] double edge_w_px(double px_per_mm) const;
  // Without the rows that are of no more use.
  [[nodiscard]] RulerBand narrowed_band() const;

 private:
  using Amplitudes = std::array<float, kHarmonics>;
  struct Zone {
    bool shown = false;
    double energy = 0.0;
    double centre_row = 0.0;
  };

  void keep_tick_rows(const std::vector<double>& noise, const std::vector<Amplitudes>& variances);
  void describe_zones(int cell_count);
  [[nodiscard]] Harmonics overlap(const CellSpectrum& cell, int row_shift) const;
  [[nodiscard]] double total(int harmonic) const;  // Over the rows.
  [[nodiscard]] double comb(int row) const;        // The amplitude of the millimetre ticks,
  [[nodiscard]] int comb_row() const;              // and where it is greatest.
  [[nodiscard]] bool shows(TickZone zone) const { return zones_[zone].shown; }

  RulerBand band_;
  std::vector<Amplitudes> rows_;  // Zero outside the tick rows, but for harmonic 0.
  int first_row_ = 0;
  int last_row_ = 0;
  double clarity_ = 0.0;  // The long ticks' power over that of all else, in their best row.
  Amplitudes energy_{};   // Of each harmonic, over the rows.
  Amplitudes noise_{};    // The variance of a coefficient's either part, where that energy lies.
  std::array<Zone, kTickZones> zones_;
};

}  // namespace slipfit
