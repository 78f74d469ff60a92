#include "calibration/fit/multi_start.h"

#include <algorithm>
#include <cmath>

#include "calibration/fit/fit_model.h"
#include "calibration/fit/launch_fit.h"
#include "calibration/fit/raw_track.h"

namespace slipfit {
namespace {

constexpr std::size_t kFirstRows = 16;
constexpr SolveOptions kStageOptions{.max_iterations = 15, .function_tolerance = 1e-3};

struct Stage {
  Solution solution;
  std::size_t rows = 0;
  // The worst channel's RMS error, over what would mean that the model has lost the track, and
  // over what noise alone would leave.
  double lostness = 0.0;
  double excess = 0.0;
  std::size_t predictable_rows = 0;
  bool finished = false;  // Otherwise the model lost the track before its end.

  [[nodiscard]] bool is_lost() const { return lostness > 1.0; }
  [[nodiscard]] bool leaves_only_noise() const { return excess <= 1.0; }
};

class GrowingWindow {
 public:
  explicit GrowingWindow(const Samples& samples)
      : samples_(samples),
        problem_(*samples.problem),
        track_(without_spikes(
            rows_of(problem_.measurement, problem_.rows.first, samples.rows.back() + 1))) {
    for (double& time_s : track_.time_s) time_s -= problem_.origin_s;
    for (std::size_t c = 0; c < samples.channels.size(); ++c) {
      std::vector<double> values;
      for (std::size_t i = samples.channels[c].first; i < samples.channels[c].end; ++i) {
        values.push_back(samples[i].value);
      }
      sigmas_.push_back(std::max(robust_white_sigma(values), problem_.scales[c].allowance / 10.0));
    }
  }

  std::optional<Start> best() const {
    std::optional<Stage> best;
    for (const Settings& guess : guesses()) {
      auto first = solve(parameters_at(guess), std::min(kFirstRows, samples_.rows.size()));
      if (!first) continue;
      Stage stage = grown(std::move(*first), true);
      if (!best || is_better(stage, *best)) best = std::move(stage);
      if (best->finished && best->leaves_only_noise()) break;
    }
    // A model that cannot follow the track is still judged on all of it.
    if (best && !best->finished) best = grown(std::move(*best), false);
    if (!best || !best->finished) return std::nullopt;
    return Start{loosened(std::move(best->solution.parameters)), sigmas_, best->rows};
  }

 private:
  const Symbol& symbol_in(std::size_t slot) const {
    return problem_.settings.symbols[slot - Instrument::count];
  }

  // The data's own, with the user's in second place.
  std::vector<Settings> guesses() const {
    Settings held = problem_.settings;
    for (std::size_t i = 0; i < held.given.size(); ++i) {
      const Slot::Role role = problem_.slots[Instrument::count + i].role;
      if (role != Slot::Role::input && role != Slot::Role::fixed) held.given[i] = false;
    }
    std::vector<Settings> all = problem_.model->guess(held, track_);
    if (held.given != problem_.settings.given) {
      all.insert(all.begin() + 1, problem_.model->guess(problem_.settings, track_).back());
    }
    return all;
  }

  // An estimated symbol gets a prior of half its size, which keeps one that the first rows do not
  // determine from wandering off.
  std::vector<Parameter> parameters_at(const Settings& guess) const {
    constexpr double kInitialStateU = 100.0;  // In SI units: as good as no prior.
    std::vector<Parameter> parameters = problem_.stated;
    for (std::size_t slot = Instrument::count; slot < problem_.symbols_end(); ++slot) {
      Parameter& p = parameters[slot];
      if (p.fixed || problem_.slots[slot].is_logarithmic) continue;
      p.value = guess.numbers[slot - Instrument::count];
      if (p.prior) continue;
      const bool is_estimated = problem_.slots[slot].role == Slot::Role::estimated;
      p.prior = {p.value, is_estimated ? size_of(symbol_in(slot), p.value) / 2.0 : kInitialStateU};
    }
    return parameters;
  }

  // With those priors made too loose to move a symbol that the rows determine.
  std::vector<Parameter> loosened(std::vector<Parameter> parameters) const {
    constexpr double kSizes = 20.0;
    for (std::size_t slot = Instrument::count; slot < problem_.symbols_end(); ++slot) {
      Parameter& p = parameters[slot];
      if (problem_.slots[slot].role != Slot::Role::estimated || problem_.stated[slot].prior)
        continue;
      // The value alone is no measure of one that has run down to its bound.
      p.prior = {p.value, kSizes * std::max(size_of(symbol_in(slot), p.value), p.prior->u)};
    }
    return parameters;
  }

  std::optional<Stage> solve(std::vector<Parameter> start, std::size_t rows) const {
    const Samples window = samples_.head(rows);
    Repairs repairs;
    for (std::size_t c = 0; c < window.channels.size(); ++c) {
      for (std::size_t i = window.channels[c].first; i < window.channels[c].end; ++i) {
        repairs.is_outlier.push_back(
            !track_.channels[c].values[window[i].row - problem_.rows.first]);
      }
    }
    std::optional<Solution> solution = solve_least_squares(
        track_residuals(window, repairs, sigmas_), std::move(start), kStageOptions);
    if (!solution) return std::nullopt;
    Stage stage{.solution = std::move(*solution), .rows = rows, .predictable_rows = rows};
    for (std::size_t c = 0; c < window.channels.size(); ++c) assess(window, repairs, c, stage);
    return stage;
  }

  void assess(const Samples& window, const Repairs& repairs, std::size_t c, Stage& stage) const {
    // Once an error in the initial state has grown a thousandfold the motion is chaotic, and no
    // start can be found that follows it.
    constexpr double kMaxGrowth = 1e3;
    std::vector<double> errors;
    for (std::size_t i = window.channels[c].first; i < window.channels[c].end; ++i) {
      if (repairs.is_outlier[i]) continue;
      const auto row = static_cast<Eigen::Index>(i);
      errors.push_back(stage.solution.residuals[row] * sigmas_[c]);
      for (std::size_t slot = Instrument::count; slot < problem_.symbols_end(); ++slot) {
        const double growth = stage.solution.jacobian(row, static_cast<Eigen::Index>(slot));
        if (symbol_in(slot).role == Symbol::Role::initial &&
            std::abs(growth) * sigmas_[c] > kMaxGrowth) {
          stage.predictable_rows = std::min(stage.predictable_rows, window[i].instant);
        }
      }
    }
    const double rms = noise_level(errors, 0.0).sigma;
    const double noise = robust_white_sigma(errors);
    const double range = problem_.scales[c].range;
    stage.lostness = std::max(stage.lostness, rms / (3.0 * noise + 0.05 * range));
    stage.excess = std::max(stage.excess, rms / (1.3 * noise + 1e-4 * range));
  }

  Stage grown(Stage stage, bool stop_when_lost) const {
    constexpr std::size_t kFinestStep = 32;  // Parts of the rows fitted so far.
    const std::size_t all = samples_.rows.size();
    for (std::size_t step = stage.rows / 2; stage.rows < all;) {
      auto longer = solve(stage.solution.parameters, std::min(all, stage.rows + step));
      if (!longer) return stage;
      // A long step may have ended in a false minimum, such as an impact in place of a near miss.
      if (step > 1 + stage.rows / kFinestStep && stage.leaves_only_noise() &&
          !longer->leaves_only_noise()) {
        step /= 2;
        continue;
      }
      if (longer->predictable_rows < longer->rows && !stage.is_lost()) {
        auto last =
            solve(stage.solution.parameters, std::max(stage.rows, longer->predictable_rows));
        if (last && !last->is_lost()) {
          stage = std::move(*last);
          break;
        }
      }
      if (stop_when_lost && longer->is_lost()) return stage;
      stage = std::move(*longer);
      step = std::min(2 * step, stage.rows / 2);
    }
    stage.finished = true;
    return stage;
  }

  // A later guess must be clearly better, since the earlier ones are the likelier.
  static bool is_better(const Stage& later, const Stage& earlier) {
    constexpr double kClearly = 0.8;
    if (later.finished != earlier.finished) return later.finished;
    if (!later.finished && later.rows != earlier.rows) return later.rows > earlier.rows;
    return later.solution.chi_square() / static_cast<double>(later.rows) <
           kClearly * earlier.solution.chi_square() / static_cast<double>(earlier.rows);
  }

  const Samples& samples_;
  const Problem& problem_;
  Measurement track_;  // From the problem's first row, without spikes.
  std::vector<double> sigmas_;
};

}  // namespace

std::optional<Start> best_start(const Samples& samples) { return GrowingWindow(samples).best(); }

}  // namespace slipfit
