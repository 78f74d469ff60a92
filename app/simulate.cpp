// The commands that run a model with no measurement.
#include <fmt/format.h>

#include "app/inputs.h"
#include "app/output_folder.h"
#include "app/public_errors.h"
#include "app/rig_options.h"
#include "base/text.h"
#include "calibration/rigs/registry.h"
#include "reports/messages/safe_text.h"
#include "reports/simulation/model_reports.h"
#include "slipfit/slipfit.h"

namespace slipfit {
namespace {

Answer write_model_report(const ModelReport& report, const std::filesystem::path& folder) {
  check_holds_no_results(folder);
  write_files(folder, report.files);
  return {
      fmt::format("{}Report: {}\n", report.summary, printable((folder / "report.html").string()))};
}

bool names_table(const std::filesystem::path& output) {
  return lower_case(output.extension().string()) == ".csv" || std::filesystem::is_other(output);
}

Answer simulate_cases(const ModelDefinition& model, const Settings& defaults, const Rig& rig,
                      const std::filesystem::path& cases, const std::filesystem::path& output) {
  const bool table_alone = names_table(output);
  check_is_readable(cases);
  check_is_not_input(table_alone ? output : output / "cases.csv", cases);
  const Sweep sweep =
      run_sweep(model, defaults, read_named_columns(cases, rig.table), cases.string());
  if (!table_alone) {
    return write_model_report(sweep_report(model, sweep, cases.filename().string()), output);
  }
  write_file(output, sweep_csv(model, sweep));
  return {};
}

}  // namespace

std::vector<std::string> models() {
  std::vector<std::string> names;
  for (const ModelDefinition& model : all_models()) names.emplace_back(model.name);
  return names;
}

Answer symbols(const std::string& model) {
  return with_public_errors([&] { return Answer{symbols_help(find_model(model).settings())}; });
}

Answer simulate(const SimulateOptions& options) {
  return with_public_errors([&] {
    const ModelDefinition& model = find_model(options.model);
    const Rig rig = rig_from(without_symbols(options.rig));
    const Settings settings = model.settings(symbol_settings(options.rig), rig);
    if (options.cases) return simulate_cases(model, settings, rig, *options.cases, options.output);
    if (names_table(options.output)) {
      throw InputError(options.output.string(), "one run writes several files, not a table alone",
                       "Name a folder with -o, or give --cases");
    }
    const auto& rate_hz = rig.camera.frame_rate_hz;
    return write_model_report(motion_report(model, model.run(settings),
                                            rate_hz ? std::optional(rate_hz->value) : std::nullopt),
                              options.output);
  });
}

Answer basins(const BasinOptions& options) {
  return with_public_errors([&] {
    const ModelDefinition& model = find_model(options.model);
    check_folder_is_writable(options.output_folder);
    check_holds_no_results(options.output_folder);
    const BasinGrid grid = basin_grid(model, {.assignments = symbol_settings(options.rig),
                                              .rig = rig_from(without_symbols(options.rig)),
                                              .x_axis = options.x_axis,
                                              .y_axis = options.y_axis,
                                              .check_robustness = options.check_robustness,
                                              .progress = options.progress});
    return write_model_report(basin_report(model, grid), options.output_folder);
  });
}

}  // namespace slipfit
