// `simulate --cases`: a parameter sweep.
#include <fmt/core.h>

#include <algorithm>

#include "acquisition/input_error.h"
#include "acquisition/parallel.h"
#include "acquisition/tables/read_table.h"
#include "acquisition/tables/text.h"
#include "calibration/rigs/registry.h"
#include "reports/analysis/text/numbers.h"
#include "reports/analysis/text/safe_text.h"
#include "reports/simulation/model_values.h"
#include "reports/simulation/motion_charts.h"
#include "reports/simulation/simulate.h"

namespace slipfit {
namespace {

using Column = NamedColumns::Column;

bool is_label(std::string_view heading) {
  const std::string name = lower_case(heading);
  return name == "id" || name == "name" || name == "case" || name == "label" ||
         name.starts_with("note") || name.starts_with("comment");
}

// A table of cases, and the outputs of each.
class Sweep {
 public:
  Sweep(const SimulationRequest& request, const std::filesystem::path& path)
      : model_(find_model(request.model)),
        defaults_(settings_for(model_, request.rig, request.settings)),
        file_(path.string()),
        table_(read_named_columns(path, request.rig.table)) {
    if (size() == 0) throw InputError(file_, "it holds no case", "Add a row under the headings");
    // An earlier sweep's outputs are worked out afresh.
    std::erase_if(table_.columns, [&](const Column& column) {
      return std::ranges::count(model_.outputs, column.name, &Quantity::name) > 0;
    });
    for (const Column& column : table_.columns) symbols_.push_back(symbol_of(column));
    outputs_.resize(size());
    parallel_for(size(), [&](std::size_t row) { outputs_[row] = run(row).run.outputs; });
  }

  const ModelDefinition& model() const { return model_; }
  std::size_t size() const { return table_.lines.size(); }
  const Outputs& outputs(std::size_t row) const { return outputs_[row]; }

  std::string label(std::size_t row) const {
    const auto column = std::ranges::find_if(table_.columns, is_label, &Column::name);
    const bool named = column != table_.columns.end() && !column->text[row].empty();
    return named ? column->text[row] : fmt::format("case {}", row + 1);
  }

  DrawnRun run(std::size_t row) const {
    Settings settings = defaults_;
    settings.where = fmt::format("{}, line {}", file_, table_.lines[row]);
    for (std::size_t i = 0; i < symbols_.size(); ++i) {
      const Column& column = table_.columns[i];
      if (!symbols_[i] || trimmed(column.text[row]).empty()) continue;
      const Symbol& symbol = model_.symbols[*symbols_[i]];
      if (column.numbers[row] && symbol.choices.empty()) {
        settings.set(*symbols_[i], *column.numbers[row] * *factor_to_si(column.unit, symbol.unit));
      } else {
        settings.set_text(*symbols_[i], column.text[row]);
      }
    }
    settings = model_.completed(std::move(settings));
    return {label(row), settings, model_.simulate(settings)};
  }

  std::string csv() const {
    std::vector<std::string> headings;
    for (const Column& column : table_.columns) {
      headings.push_back(column.unit.empty() ? column.name
                                             : fmt::format("{} ({})", column.name, column.unit));
    }
    for (const Quantity& output : model_.outputs) headings.emplace_back(output.name);
    CsvWriter writer(headings);
    for (std::size_t row = 0; row < size(); ++row) {
      std::vector<CsvCell> cells;
      for (std::size_t i = 0; i < symbols_.size(); ++i) {
        const Column& column = table_.columns[i];
        const bool is_number = symbols_[i] && column.numbers[row];
        cells.push_back(is_number ? CsvCell(column.numbers[row]) : CsvCell(column.text[row]));
      }
      for (const Quantity& output : model_.outputs) {
        cells.push_back(output_cell(outputs_[row], output.name));
      }
      writer.add_row(cells);
    }
    return writer.text();
  }

 private:
  // Empty for a label. Any other heading is refused: a mistyped symbol would keep its default.
  std::optional<std::size_t> symbol_of(const Column& column) const {
    if (is_label(column.name)) return std::nullopt;
    const std::size_t index = require_symbol(model_.symbols, column.name, file_);
    if (std::ranges::count(symbols_, std::optional(index)) > 0) {
      throw InputError(file_, "two columns set " + column.name, "Remove one of them");
    }
    const std::string_view unit = model_.symbols[index].unit;
    if (!factor_to_si(column.unit, unit)) {
      throw InputError(file_,
                       fmt::format("{} cannot be in {}", column.name, in_quotes(column.unit)),
                       unit.empty() ? "Remove the unit" : fmt::format("Give it in {}", unit));
    }
    return index;
  }

  const ModelDefinition& model_;
  Settings defaults_;
  std::string file_;
  NamedColumns table_;
  std::vector<std::optional<std::size_t>> symbols_;  // Of each column.
  std::vector<Outputs> outputs_;
};

// A row for each output that some case has.
HtmlTable outputs_table(const Sweep& sweep, std::size_t cases) {
  HtmlTable table{.columns = {{"Output"}}};
  for (std::size_t row = 0; row < cases; ++row) table.columns.push_back({sweep.label(row), true});
  for (const Quantity& output : sweep.model().outputs) {
    std::vector<HtmlTable::Cell> cells{std::string(output.name)};
    bool any = false;
    for (std::size_t row = 0; row < cases; ++row) {
      cells.emplace_back(output_text(sweep.outputs(row), output));
      any = any || !cells.back().text.empty();
    }
    if (any) table.rows.push_back(std::move(cells));
  }
  return table;
}

}  // namespace

std::string simulate_cases(const SimulationRequest& request, const std::filesystem::path& cases) {
  return Sweep(request, cases).csv();
}

Simulation compare_cases(const SimulationRequest& request, const std::filesystem::path& cases) {
  constexpr std::size_t kMostDrawn = 6;  // As many as the colours that can be told apart.
  const Sweep sweep(request, cases);
  std::vector<DrawnRun> runs;
  while (runs.size() < std::min(sweep.size(), kMostDrawn)) runs.push_back(sweep.run(runs.size()));

  const std::string title =
      fmt::format("{}: {}", sweep.model().title, printable(cases.filename().string()));
  const std::string extent = runs.size() == sweep.size()
                                 ? fmt::format("{} simulated.", counted(sweep.size(), "case"))
                                 : fmt::format("{} cases simulated; the report shows the first {}.",
                                               sweep.size(), runs.size());
  Simulation result{{{"cases.csv", sweep.csv()}}, title + "\n" + extent + "\n"};
  const std::string figures_html = add_figures(motion_figures(sweep.model(), runs), result.files);
  const std::string body_html =
      element_html("h1", title) + "<p>" + extent + " All inputs and outputs are in " +
      link_html("cases.csv", "cases.csv") + ".</p>" +
      section_html("motion", "Motion", figures_html) +
      section_html("results", "Results", table_html(outputs_table(sweep, runs.size())));
  result.files.push_back({"report.html", page_html({title, body_html})});
  return result;
}

}  // namespace slipfit
