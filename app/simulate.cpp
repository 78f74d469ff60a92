// The commands that run a model with no measurement.
#include "reports/simulation/simulate.h"

#include <fmt/core.h>

#include "acquisition/tables/text.h"
#include "app/inputs.h"
#include "app/public_errors.h"
#include "app/rig_options.h"
#include "reports/analysis/text/safe_text.h"
#include "reports/simulation/basins.h"
#include "slipfit/slipfit.h"

namespace slipfit {
namespace {

Answer write_simulation(const Simulation& simulation, const std::filesystem::path& folder) {
  write_files(folder, simulation.files);
  return {fmt::format("{}Report: {}\n", simulation.summary,
                      printable((folder / "report.html").string()))};
}

}  // namespace

std::vector<std::string> models() { return model_names(); }

Answer symbols(const std::string& model) {
  return with_public_errors([&] { return Answer{symbols_help(model)}; });
}

Answer simulate(const SimulateOptions& options) {
  return with_public_errors([&] {
    const SimulationRequest request{.model = options.model,
                                    .settings = symbol_settings(options.rig),
                                    .rig = rig_from(without_symbols(options.rig)),
                                    .rate_hz = options.rig.frame_rate_hz};
    if (!options.cases) return write_simulation(simulate(request), options.output);
    check_is_readable(*options.cases);
    if (lower_case(options.output.extension().string()) != ".csv" &&
        !std::filesystem::is_other(options.output)) {
      check_is_not_input(options.output / "cases.csv", *options.cases);
      return write_simulation(compare_cases(request, *options.cases), options.output);
    }
    check_is_not_input(options.output, *options.cases);
    write_file(options.output, simulate_cases(request, *options.cases));
    return Answer{};
  });
}

Answer basins(const BasinOptions& options) {
  return with_public_errors([&] {
    check_folder_is_writable(options.output_folder);
    const auto progress = [&](std::size_t done, std::size_t total) {
      if (options.progress)
        options.progress(static_cast<double>(done) / static_cast<double>(total));
    };
    return write_simulation(map_basins({.model = options.model,
                                        .settings = symbol_settings(options.rig),
                                        .rig = rig_from(without_symbols(options.rig)),
                                        .x_axis = options.x_axis,
                                        .y_axis = options.y_axis,
                                        .check_robustness = options.check_robustness,
                                        .progress = progress}),
                            options.output_folder);
  });
}

}  // namespace slipfit
