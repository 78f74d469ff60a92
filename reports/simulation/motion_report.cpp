#include <fmt/format.h>

#include "base/input_error.h"
#include "base/text.h"
#include "reports/json/json.h"
#include "reports/messages/numbers.h"
#include "reports/messages/terminal.h"
#include "reports/simulation/model_reports.h"
#include "reports/simulation/model_values.h"
#include "reports/simulation/motion_charts.h"

namespace slipfit {
namespace {

std::vector<double> times_at_rate(const Simulated& run, double rate_hz) {
  constexpr int kMaxRows = 1'000'000;
  if (!(rate_hz > 0.0 && rate_hz * run.end_s <= kMaxRows)) {
    throw InputError("--fps", fmt::format("{:g} rows a second cannot be written", rate_hz),
                     fmt::format("Give a positive rate that makes at most {} rows", kMaxRows));
  }
  std::vector<double> times_s;
  for (int k = 0; k / rate_hz <= run.end_s; ++k) times_s.push_back(k / rate_hz);
  return times_s;
}

// Without the columns that have no value at the start, such as a missing second ball's.
std::string motion_csv(const Experiment& model, const Simulated& run,
                       const std::vector<double>& times_s) {
  constexpr int kDigits = 10;
  const MotionSample start = run.sample(0.0);
  std::vector<std::string> headings{"t"};
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < model.columns.size(); ++i) {
    if (std::isnan(start.values[i])) continue;
    kept.push_back(i);
    headings.emplace_back(model.columns[i].name);
  }
  headings.emplace_back("mode");
  CsvWriter csv(headings);
  for (const double time_s : times_s) {
    const MotionSample sample = run.sample(time_s);
    std::vector<CsvCell> row{CsvCell::rounded(time_s, kDigits)};
    for (const std::size_t i : kept) row.push_back(CsvCell::rounded(sample.values[i], kDigits));
    row.emplace_back(sample.mode);
    csv.add_row(row);
  }
  return csv.text();
}

std::string simulation_json(const Experiment& model, const ModelRun& run) {
  Json settings = Json::object();
  for (std::size_t i = 0; i < model.symbols.size(); ++i) {
    const double value = run.settings.numbers[i];
    if (std::isnan(value)) continue;
    settings[std::string(model.symbols[i].name)] =
        model.symbols[i].choices.empty() ? Json(value) : Json(symbol_value_text(run.settings, i));
  }
  Json outputs = Json::object();
  for (const Quantity& output : model.outputs) {
    const auto found = run.motion.outputs.find(output.name);
    Json& value = outputs[std::string(output.name)];
    if (found != run.motion.outputs.end()) std::visit([&](auto& x) { value = x; }, found->second);
  }
  const Json events = array_of(run.motion.events, [](const ModelEvent& event) {
    return Json{{"name", event.name}, {"time_s", event.time_s}};
  });
  return json_text({{"format", 1},
                    {"model", std::string(model.name)},
                    {"settings", settings},
                    {"outputs", outputs},
                    {"events", events}});
}

std::string breakdown_text(const Simulated& run) {
  if (!run.breakdown) return {};
  return fmt::format("The model does not describe the motion past {} s ({}).",
                     compact(run.breakdown->time_s), replaced(run.breakdown->name, "_", " "));
}

}  // namespace

ModelReport motion_report(const Experiment& model, const ModelRun& run,
                          std::optional<double> rate_hz) {
  const Simulated& motion = run.motion;
  HtmlTable results{.columns = {{"Output"}, {"Value", true}, {"Meaning"}}};
  TerminalRows lines;
  for (const Quantity& output : model.outputs) {
    const std::string value = output_text(motion.outputs, output);
    if (value.empty()) continue;
    results.rows.push_back({std::string(output.name), value, std::string(output.meaning)});
    lines.push_back({std::string(output.name), " " + value, " " + std::string(output.meaning)});
  }

  const std::string title = std::string(model.title) + ", simulated";
  const std::string warning = breakdown_text(motion);
  ModelReport result{.summary = title + "\n" + aligned("  ", lines) +
                                (warning.empty() ? "" : warning + "\n")};
  const auto times_s = rate_hz ? times_at_rate(motion, *rate_hz) : sample_times(motion);
  result.files.push_back({"motion.csv", motion_csv(model, motion, times_s)});
  const std::string figures_html = add_figures(motion_figures(model, {&run, 1}), result.files);
  const std::string body_html =
      element_html("h1", title) + (warning.empty() ? "" : element_html("p", warning)) +
      section_html("results", "Results", table_html(results)) +
      section_html("motion", "Motion", figures_html) + settings_section_html(run.settings) +
      section_html("files", "Files",
                   "<p>" + link_html("motion.csv", "motion.csv") + " and " +
                       link_html("simulation.json", "simulation.json") +
                       ", in SI units and radians.</p>");
  result.files.push_back({"report.html", page_html({title, body_html})});
  result.files.push_back({"simulation.json", simulation_json(model, run)});
  return result;
}

std::string symbols_help(const Settings& defaults) {
  TerminalRows rows;
  for (std::size_t i = 0; i < defaults.symbols.size(); ++i) {
    const Symbol& symbol = defaults.symbols[i];
    std::string value = symbol_value_text(defaults, i);
    if (value.empty() && !symbol.unit.empty()) value = "(" + si_unit(symbol.unit).name + ")";
    const std::string choices = symbol.choices.empty() ? "" : ": " + joined(symbol.choices, ", ");
    rows.push_back(
        {std::string(symbol.name), " " + value, fmt::format(" {}{}", symbol.meaning, choices)});
  }
  return aligned("  ", rows);
}

}  // namespace slipfit
