// All that `simulate`, `--cases`, `basins` and `analyze --model` know of a model, as data.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "acquisition/config/rig.h"
#include "calibration/analysis.h"
#include "calibration/rigs/symbols.h"

namespace slipfit {

struct Quantity {
  std::string_view name;
  std::string_view unit;
  std::string_view meaning;
};

// By name. One that is missing, such as an event that never came, is an empty cell.
using Outputs = std::map<std::string, std::variant<double, std::string>, std::less<>>;

struct Sample {
  std::string_view mode;
  std::vector<double> values;  // Of ModelDefinition::columns; kUnset where there is none.
};

struct Simulated {
  Outputs outputs;
  double end_s = 0.0;
  double step_s = HUGE_VAL;  // Needed to draw a motion of many periods.
  std::function<Sample(double time_s)> sample;
  std::vector<ModelEvent> events;
  std::optional<ModelEvent> breakdown;  // Where the model ceases to hold.
};

struct ModelRun {
  Settings settings;  // Completed.
  Simulated motion;
  std::string label;  // Of a case among several.
};

// A line that explains a chart, such as the border of a region.
struct Guide {
  std::string label;  // Empty: one more of the last kind.
  std::vector<double> x;
  std::vector<double> y;
  bool stressed = false;
};

struct Chart {
  // Columns against time, or against the columns in `x`, one for each.
  struct Panel {
    std::vector<std::string_view> y;
    std::vector<std::string_view> x;
    bool equal_scales = false;
    std::vector<Guide> (*guides)(const Settings&) = nullptr;
  };
  std::string_view name;  // Of its file.
  std::string_view caption;
  std::vector<Panel> panels;  // Stacked.
};

// Sorts the starts of a basin map into classes.
struct BasinModel {
  std::string_view x_axis;  // The defaults, as in "phi0=-3:3:21".
  std::string_view y_axis;
  std::vector<std::string> settings;               // Defaults that differ from a simulation's.
  std::vector<std::string_view> outputs;           // The first is the class.
  std::vector<std::string_view> classes;           // Its values, in the order of their colours.
  Outputs (*classify)(const Settings&) = nullptr;  // Null: `simulate` gives those outputs.
};

struct TrackModel;

struct ModelDefinition {
  std::string_view name;
  std::string_view title;
  std::vector<Symbol> symbols;
  std::vector<Quantity> columns;  // Of the motion, after the time.
  std::vector<Quantity> outputs;  // Of a run.
  std::vector<Chart> charts;

  // Optional: takes defaults from the rig file.
  void (*take_rig)(const Rig&, Settings&) = nullptr;
  // Optional: fills in what follows from other symbols, and throws InputError for values that
  // cannot go together. Drops each symbol that then has no part in the motion.
  void (*complete)(Settings&) = nullptr;
  Simulated (*simulate)(const Settings&) = nullptr;
  BasinModel basins;
  const TrackModel* track = nullptr;  // Null if it is not fitted to a plain track.

  // The defaults, overridden by the rig and then by "SYMBOL=VALUE". Not yet completed.
  [[nodiscard]] Settings settings(const std::vector<std::string>& assignments = {},
                                  const Rig& rig = {}) const {
    Settings values(symbols);
    if (take_rig != nullptr) take_rig(rig, values);
    values.apply(assignments);
    return values;
  }
  [[nodiscard]] Settings completed(Settings values) const {
    if (complete != nullptr) complete(values);
    return values;
  }
  [[nodiscard]] ModelRun run(Settings values) const {
    values = completed(std::move(values));
    return {values, simulate(values)};
  }
};

}  // namespace slipfit
