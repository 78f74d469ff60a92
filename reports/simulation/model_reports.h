// What `simulate` and `basins` write and print.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/simulation/basin_grid.h"
#include "experiments/simulation/sweep.h"
#include "reports/output_files.h"

namespace slipfit {

struct ModelReport {
  std::vector<OutputFile> files;  // With report.html and figures/*.svg.
  std::string summary;            // For the terminal.
};

// With simulation.json and motion.csv, whose rows come as the motion needs them or at `rate_hz`.
// Throws InputError for a rate that would make too many.
[[nodiscard]] ModelReport motion_report(const Experiment& model, const ModelRun& run,
                                        std::optional<double> rate_hz = {});

// Each row of the sweep with its outputs.
[[nodiscard]] std::string sweep_csv(const Experiment& model, const Sweep& sweep);

// With that table as cases.csv. The figures lay the first cases over each other.
[[nodiscard]] ModelReport sweep_report(const Experiment& model, const Sweep& sweep,
                                       const std::string& source);

// With basins.csv, basins.json and basins.png (a pixel a cell).
[[nodiscard]] ModelReport basin_report(const Experiment& model, const BasinGrid& grid);

// The symbols with their values and meanings, for a terminal.
[[nodiscard]] std::string symbols_help(const Settings& defaults);

}  // namespace slipfit
