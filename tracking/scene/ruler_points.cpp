#include "tracking/scene/ruler_points.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <set>

#include "base/statistics.h"
#include "tracking/scene/tick_pattern.h"

namespace slipfit {
namespace {

constexpr std::size_t kMinCells = 8;  // Of 10 cm, whose two end cells are not trusted.
// Each round looks this many cells to either side: as far as the last round's fit predicts well.
constexpr std::array kReaches{1, 2, 4, 7, 12, 19, 30, 30, 30};

// A ruler as far as it has been followed from its seed.
struct Graduation {
  RulerMap map;
  std::set<double> cells_mm{-kCellMm, 0.0, kCellMm};  // Those that matched.
  std::array<std::vector<RulerPoint>, kTickZones> ticks;
  double last_move_mm = 0.0;      // The most that the last fit moved a cell.
  std::vector<RulerPoint> spine;  // On the line w = 0.

  [[nodiscard]] std::vector<RulerPoint> all_ticks() const {
    std::vector<RulerPoint> all;
    for (const auto& zone : ticks) all.insert(all.end(), zone.begin(), zone.end());
    return all;
  }
};

// Each cell's match, if it is to be trusted. Wood grain can pass for ticks, but not as well as
// ticks do, nor for several cells in a row. And where the ruler ends or is covered, a cell's window
// is lopsided. So a cell counts only if its neighbours match well too.
std::vector<std::optional<CellMatch>> trusted_matches(const TickPattern& pattern,
                                                      std::span<const CellSpectrum> cells) {
  constexpr double kWorseThanUsual = 4.0;
  constexpr double kHarmlessLack = 0.15;
  std::vector<std::optional<CellMatch>> matches;
  std::vector<double> lacks;  // Of correlation.
  for (const CellSpectrum& cell : cells) {
    matches.push_back(pattern.match(cell));
    if (matches.back()) lacks.push_back(1.0 - matches.back()->correlation);
  }
  if (lacks.empty()) return matches;
  const double most_lack = std::max(kWorseThanUsual * median_of(lacks), kHarmlessLack);
  std::vector<std::optional<CellMatch>> trusted = matches;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] && 1.0 - matches[i]->correlation <= most_lack) continue;
    trusted[i].reset();
    if (i > 0) trusted[i - 1].reset();
    if (i + 1 < matches.size()) trusted[i + 1].reset();
  }
  return trusted;
}

// Matches the cells within `reach` to the pattern of those known so far, and refits the map.
std::optional<TickPattern> extend(const cv::Mat& image, const RulerBand& band, int reach,
                                  Graduation& ruler) {
  constexpr double kMinSigmaPx = 0.02;
  constexpr double kSpineSigmaRows = 0.3;
  const std::vector<CellSpectrum> cells = cell_spectra(image, ruler.map, band, reach);
  std::vector<CellSpectrum> known;
  for (const CellSpectrum& cell : cells) {
    if (ruler.cells_mm.contains(cell.x_mm)) known.push_back(cell);
  }
  if (known.size() < 2) return std::nullopt;
  const TickPattern pattern(known, band);

  ruler.cells_mm.clear();
  ruler.ticks = {};
  ruler.spine.clear();
  const std::vector<std::optional<CellMatch>> matches = trusted_matches(pattern, cells);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const CellSpectrum& cell = cells[i];
    const std::optional<CellMatch>& match = matches[i];
    if (!match) continue;
    ruler.cells_mm.insert(cell.x_mm);
    ruler.spine.push_back({cell.x_mm, ruler.map.at(cell.x_mm, match->shift_across_px),
                           kSpineSigmaRows * band.step_px});
    for (int z = 0; z < kTickZones; ++z) {
      const auto& zone = match->zones[z];
      if (!zone) continue;
      ruler.ticks[z].push_back(
          {cell.x_mm, ruler.map.at(cell.x_mm + zone->shift_mm, zone->w_px),
           std::hypot(zone->sigma_mm * ruler.map.px_per_mm(cell.x_mm), kMinSigmaPx)});
    }
  }
  const RulerMap before = ruler.map;
  ruler.map.refit(ruler.all_ticks(), ruler.spine);
  ruler.last_move_mm = 0.0;
  for (const double x_mm : ruler.cells_mm) {
    const double move_px = std::abs(before.axes().u_of(ruler.map.at(x_mm, 0.0)) -
                                    before.axes().u_of(before.at(x_mm, 0.0)));
    ruler.last_move_mm = std::max(ruler.last_move_mm, move_px / before.px_per_mm(x_mm));
  }
  return pattern;
}

// Scales the points' sigmas to the scatter that they really have, and drops the wild ones.
template <typename Miss>
void weigh_by_scatter(std::vector<RulerPoint>& points, double least_sigma_px, Miss residual_px) {
  constexpr double kWildSigmas = 4.0;
  // Neighbouring cells share pixels, and the fit has absorbed some of their scatter.
  constexpr double kCaution = 1.3;
  std::vector<double> residuals;
  for (const RulerPoint& point : points)
    residuals.push_back(std::abs(residual_px(point)) / point.sigma_px);
  const double factor = kCaution * kSigmasPerMedianDeviation * median_of(residuals);
  for (RulerPoint& point : points)
    point.sigma_px = std::max(factor * point.sigma_px, least_sigma_px);
  std::erase_if(points, [&](const RulerPoint& point) {
    return std::abs(residual_px(point)) > kWildSigmas * point.sigma_px;
  });
}

RulerPoints points_of(Graduation ruler, const TickPattern& pattern) {
  constexpr double kCombEdgePx = 0.5;
  constexpr double kBrightnessEdgePx = 2.0;  // A shadow's edge may have been taken for it.
  constexpr double kMinTickSigmaPx = 0.01;
  constexpr double kMinSpineSigmaPx = 0.2;  // The ticks' ends drift as the focus changes.
  const RulerMap& map = ruler.map;
  for (int round = 0; round < 2; ++round) {
    ruler.map.refit(ruler.all_ticks(), ruler.spine);
    for (auto& zone : ruler.ticks) {
      weigh_by_scatter(zone, kMinTickSigmaPx,
                       [&](const RulerPoint& point) { return map.residual_along_px(point); });
    }
  }
  weigh_by_scatter(ruler.spine, kMinSpineSigmaPx,
                   [&](const RulerPoint& point) { return map.residual_across_px(point); });
  // In a coarse or blurred image the zones run into each other and into the digits. That errs
  // smoothly along the ruler, so the scatter does not show it.
  constexpr double kCoarsePxPerMm = 2.4;
  constexpr double kCoarseWidening = 1.5;
  constexpr double kBlurredWidening = 4.0;
  double widening = map.px_per_mm(0.0) < kCoarsePxPerMm ? kCoarseWidening : 1.0;
  if (!pattern.resolves_millimetres()) widening = kBlurredWidening;
  for (auto& zone : ruler.ticks) {
    for (RulerPoint& point : zone) point.sigma_px *= widening;
  }
  const double edge_w_px = pattern.edge_w_px(map.px_per_mm(0.0));
  for (RulerPoint& point : ruler.spine) {
    point.place = map.at(point.x_mm, edge_w_px + map.residual_across_px(point));
  }
  return {.ticks = ruler.all_ticks(),
          .edge = ruler.spine,
          .edge_u_px = pattern.resolves_millimetres() ? kCombEdgePx : kBrightnessEdgePx,
          .to_centimetre_mm = pattern.starts_on_centimetre() ? 0.0 : kCellMm / 2.0,
          .resolves_millimetres = pattern.resolves_millimetres()};
}

std::optional<RulerPoints> follow_seed(const cv::Mat& image, const TickSeed& seed) {
  constexpr int kReachToJudge = 4;
  constexpr int kReachToEnd = 19;  // Past any gap that a hand leaves.
  constexpr double kSettledMm = 0.03;
  const std::optional<RulerMap> map = map_from_seed(image, seed);
  if (!map) return std::nullopt;
  RulerBand band = band_around(seed);
  Graduation ruler{*map};
  std::optional<TickPattern> pattern;
  for (const int reach : kReaches) {
    const std::size_t cells_before = ruler.cells_mm.size();
    pattern = extend(image, band, reach, ruler);
    if (!pattern || (reach > kReachToJudge && !pattern->is_metric())) return std::nullopt;
    if (reach == kReachToJudge) band = pattern->narrowed_band();
    // The last round must have seen every cell through a map that already fitted.
    const bool is_settled =
        ruler.cells_mm.size() <= cells_before && ruler.last_move_mm < kSettledMm;
    if (reach >= kReachToEnd && is_settled) break;
  }
  if (!pattern || ruler.cells_mm.size() < kMinCells) return std::nullopt;
  // Where millimetres are not resolved, the 5 mm ticks could have been taken for the 10 mm ones.
  if (!pattern->resolves_millimetres() &&
      pattern->may_have_longer_period(
          cell_spectra(image, ruler.map, band, kReachToJudge, 2.0 * kCellMm))) {
    return std::nullopt;
  }
  return points_of(ruler, *pattern);
}

// Softens an image with more detail than the samples of a cell can hold, so that none is aliased.
cv::Mat band_limited(const cv::Mat& image, double px_per_mm) {
  constexpr double kSharpestPxPerMm = 7.0;
  constexpr double kBlurMm = 0.08;
  if (px_per_mm < kSharpestPxPerMm) return image;
  cv::Mat softened;
  cv::GaussianBlur(image, softened, {}, kBlurMm * px_per_mm);
  return softened;
}

}  // namespace

std::optional<RulerPoints> find_ruler_points(const cv::Mat& image,
                                             std::span<const SeedSearch> searches) {
  constexpr double kRivalShare = 0.7;
  if (searches.empty()) return std::nullopt;
  const cv::Mat softened = band_limited(image, searches.front().px_per_mm);
  std::optional<RulerPoints> coarse;  // Stands only if no other scale shows the millimetres.
  for (const SeedSearch& search : searches) {
    const bool is_likely_scale = search.px_per_mm == searches.front().px_per_mm;
    if (coarse && is_likely_scale) continue;
    std::vector<TickSeed> seeds = find_tick_seeds(softened, search);
    if (seeds.empty()) continue;
    // Of two graduated edges, the rig file describes the nearer.
    const double rival_score = kRivalShare * seeds.front().score;
    const auto weaker =
        std::ranges::find_if(seeds, [&](const TickSeed& seed) { return seed.score < rival_score; });
    std::stable_sort(seeds.begin(), weaker, [&](const TickSeed& a, const TickSeed& b) {
      return std::abs(search.axes.v_of(a.axes.origin)) < std::abs(search.axes.v_of(b.axes.origin));
    });
    for (const TickSeed& seed : seeds) {
      std::optional<RulerPoints> points = follow_seed(softened, seed);
      if (points && points->resolves_millimetres) return points;
      if (points && !coarse && is_likely_scale) {
        coarse = std::move(points);
      }
    }
  }
  return coarse;
}

}  // namespace slipfit
