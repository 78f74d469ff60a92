// `slipfit simulate`: one run of a model, or a table of cases.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "acquisition/rig/rig.h"
#include "calibration/rigs/model_definition.h"
#include "reports/output_files.h"

namespace slipfit {

struct SimulationRequest {
  std::string model;
  std::vector<std::string> settings;  // "SYMBOL=VALUE".
  Rig rig;                            // The ladder's defaults.
  std::optional<double> rate_hz;      // Of the rows of motion.csv. Empty: as the motion needs.
};

struct Simulation {
  std::vector<OutputFile> files;
  std::string summary;  // For the terminal.
};

// All of these throw InputError for an unknown model or symbol, and for impossible values.

// motion.csv, figures/*.svg, report.html and simulation.json.
[[nodiscard]] Simulation simulate(const SimulationRequest& request);

// The same for a model that need not be registered; `request.model` is not used.
[[nodiscard]] Simulation simulate(const ModelDefinition& model, const SimulationRequest& request);

// Each row of `cases` with the outputs added, as CSV. The request's settings are the defaults.
[[nodiscard]] std::string simulate_cases(const SimulationRequest& request,
                                         const std::filesystem::path& cases);

// That table as cases.csv, and a report.html with figures/*.svg that lay the cases over each other.
[[nodiscard]] Simulation compare_cases(const SimulationRequest& request,
                                       const std::filesystem::path& cases);

[[nodiscard]] std::vector<std::string> model_names();

// A model's symbols with their defaults and meanings, for a terminal.
[[nodiscard]] std::string symbols_help(const std::string& model);

}  // namespace slipfit
