// One launch as an estimation problem: its measurement, a model, and every quantity that the two
// depend on, with what is known of it beforehand.
#pragma once

#include <ceres/jet.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "acquisition/config/rig.h"
#include "base/measurement.h"
#include "calibration/analysis.h"
#include "calibration/fit/friction_field.h"
#include "calibration/solver/least_squares.h"
#include "calibration/symbols.h"

namespace slipfit {

// More free symbols than this, counting the time as one, take several passes through the model.
inline constexpr int kDualStride = 10;
using Dual = ceres::Jet<double, kDualStride>;

inline constexpr std::size_t kDistortionTerms = 4;

// The instrument's places in a list of parameters. The model's symbols follow them, and then those
// of a friction field.
struct Instrument {
  enum : std::size_t {
    release,     // On the stated clock, from Problem::origin_s.
    offset,      // What the first channel reads when the model's is 0.
    ramp_start,  // On the same clock. From here on the frames are `ramp_ratio` times as far apart.
    ramp_ratio,
    ruler_scale,
    optical_scale,
    optical_bend,  // In 1/m: the scale's relative change along the first length, then the second.
    angle_scale = optical_bend + 2,
    angle_zero,
    foreshortening,  // A camera out of square sees a circle as an ellipse: angles bend as sin 2
                     // phi.
    rate_ratio,      // The true frame rate over the stated one.
    readout,
    distortion,  // The first of the amplitudes of sin(k pi reading / range).
    count = distortion + kDistortionTerms,
  };
};

// What one place in a list of parameters stands for.
struct Slot {
  enum class Role {
    fixed,      // Unless a hypothesis frees it.
    input,      // Known from outside the track, with a prior.
    assumed,    // The same, but the prior is only a default, give or take half.
    estimated,  // What the user wants to know.
    field,      // Of the friction field.
    nuisance,   // Fitted in each launch, such as the state at its start.
  };
  // Which launches have the same error in it.
  enum class Scope {
    launch,
    recording,
    camera,  // Those filmed at one rate.
    rig,     // Those that state the same value and uncertainty.
    run,     // All, whatever they state.
  };

  std::string name;  // As results show it.
  std::string unit;
  Role role = Role::fixed;
  Scope scope = Scope::launch;
  bool u_is_default = false;
  std::string rig_key;
  double factor = 1.0;          // What is shown, over the parameter.
  bool is_logarithmic = false;  // The parameter is the logarithm of the symbol.
};

// A quantity that is reported: a slot, or a formula of the symbols.
struct Measurand {
  std::string symbol;
  std::string unit;
  std::optional<std::size_t> slot;  // It is left out of a fit that holds this fixed.
  std::function<bool(const Values<Dual>&, Dual& value)> formula;
  double least = -HUGE_VAL;
  double most = HUGE_VAL;
  bool is_logarithmic = false;  // The slot or formula gives its logarithm.
  bool is_pooled = true;        // Otherwise it belongs to its launch alone.
  bool is_of_even_fit = false;  // It is taken from the fit without the friction field.
};

inline constexpr std::string_view kConstantMu = "mu_constant";

// The size of a channel's motion, and of the errors that are expected of it. In its unit.
struct ChannelScale {
  double range = 0.0;
  double centre = 0.0;     // Where the optical scale holds.
  double origin = 0.0;     // Added for display.
  double allowance = 0.0;  // RMS of the smooth errors of any optics, which are no news.
  double drift = 0.0;      // RMS of errors that change slowly in time, which a fit hides.
};

// The rows from `first` up to, but not including, `end`.
struct RowRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

// What a report shows of the fitted motion, besides the channels.
struct FittedMotion {
  double end_s = 0.0;
  std::vector<ModelEvent> events;
  std::vector<Curve> forces;
  std::optional<ModelEvent> breakdown;  // Where the model ceases to hold.
};

struct FitModel;

struct Problem {
  const FitModel* model = nullptr;
  Measurement measurement;  // Its channels are the first of the model's, in order.
  RowRange rows;            // Those of the free motion.
  Rig rig;
  Settings settings;
  // Empty where the values describe no motion. It need not be followed beyond `until_s`.
  std::function<std::optional<FittedMotion>(const Settings&, double until_s)> follow;

  double origin_s = 0.0;  // The release event's time, or else the first row's.
  double period_s = 0.0;
  double tolerance = 0.0;  // The share of a channel's range up to which a misfit is no failure.
  std::vector<ChannelScale> scales;
  std::vector<Slot> slots;
  std::vector<Parameter> stated;      // For each slot: its value, prior and bounds.
  std::vector<Measurand> measurands;  // The first is the headline one.
  std::optional<FrictionField> field;
  std::optional<Uncertain> reference;  // An independent value of that, to compare with.

  [[nodiscard]] std::size_t slot(std::string_view symbol) const {
    return Instrument::count + index_of(settings.symbols, symbol);
  }
  [[nodiscard]] std::size_t symbols_end() const {
    return Instrument::count + settings.symbols.size();
  }
  [[nodiscard]] const Measurand& headline() const { return measurands.front(); }
  // The body stands until a release whose time is fitted. Otherwise its state at the first row is.
  [[nodiscard]] bool starts_at_release() const { return !stated[Instrument::release].fixed; }

  // `numbers` are those of the slots from Instrument::count on.
  template <typename T>
  [[nodiscard]] Values<T> symbols_from(std::span<const T> numbers) const {
    using std::exp;
    Values<T> values{settings.symbols,
                     {numbers.begin(), numbers.begin() + std::ssize(settings.symbols)}};
    if (field) values.unevenness = field->unevenness(numbers.subspan(settings.symbols.size()));
    for (std::size_t i = 0; i < values.numbers.size(); ++i) {
      if (slots[Instrument::count + i].is_logarithmic) values.numbers[i] = exp(numbers[i]);
    }
    return values;
  }
  [[nodiscard]] Settings settings_at(std::span<const Parameter> parameters) const;
};

// A quantity near a fit: its value, and its gradient over the slots.
struct Linearised {
  double value = 0.0;
  Eigen::VectorXd gradient;
};

// The gradient is zero for what is fixed. The value is NaN where a formula has none.
[[nodiscard]] Linearised linearised(const Problem& problem, const Measurand& measurand,
                                    std::span<const Parameter> parameters);

[[nodiscard]] Measurand measurand_of(const Problem& problem, std::size_t slot);

// With an interval that keeps to the measurand's range.
[[nodiscard]] Estimate estimate_of(const Measurand& measurand, double value, double u,
                                   double degrees_of_freedom);

// The name, unit, value and uncertainty by which the user knows a slot.
[[nodiscard]] BudgetLine describe_input(const Problem& problem, std::size_t slot);

// Makes the slot an input with this prior, or fixes it if the uncertainty is 0.
void set_input(Problem& problem, std::size_t slot, const Uncertain& stated, Slot::Scope scope);

// How far an estimated symbol at `value` would have to move to be quite another value.
[[nodiscard]] double size_of(const Symbol& symbol, double value);

}  // namespace slipfit
