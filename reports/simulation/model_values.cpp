#include "reports/simulation/model_values.h"

#include <algorithm>

#include "reports/messages/numbers.h"

namespace slipfit {
namespace {

constexpr int kShownDigits = 7;

std::string with_unit(double value, std::string_view unit) {
  return si_unit(unit).after(compact(value, kShownDigits));
}

}  // namespace

std::string symbol_value_text(const Settings& settings, std::size_t symbol) {
  const Symbol& about = settings.symbols[symbol];
  const double value = settings.numbers[symbol];
  if (std::isnan(value)) return {};
  if (!about.choices.empty()) return about.choices[static_cast<std::size_t>(value)];
  return with_unit(value, about.unit);
}

std::string output_text(const Outputs& outputs, const Quantity& output) {
  const auto found = outputs.find(output.name);
  if (found == outputs.end()) return {};
  if (const auto* word = std::get_if<std::string>(&found->second)) return *word;
  return with_unit(std::get<double>(found->second), output.unit);
}

CsvCell output_cell(const Outputs& outputs, std::string_view name) {
  constexpr int kDigits = 12;  // As far as the integrator's tolerance reaches.
  const auto found = outputs.find(name);
  if (found == outputs.end()) return {};
  if (const auto* word = std::get_if<std::string>(&found->second)) return *word;
  return CsvCell::rounded(std::get<double>(found->second), kDigits);
}

std::string settings_section_html(const Settings& settings,
                                  const std::vector<std::size_t>& except) {
  HtmlTable table{.columns = {{"Symbol"}, {"Value", true}, {"Meaning"}}};
  for (std::size_t i = 0; i < settings.symbols.size(); ++i) {
    const std::string value = symbol_value_text(settings, i);
    if (value.empty() || std::ranges::count(except, i) > 0) continue;
    const Symbol& symbol = settings.symbols[i];
    table.rows.push_back({std::string(symbol.name), value, std::string(symbol.meaning)});
  }
  return section_html("settings", "Settings", table_html(table));
}

std::string add_figures(const std::vector<Figure>& figures, std::vector<OutputFile>& files) {
  std::string html;
  for (const Figure& figure : figures) {
    files.push_back({figure.file, figure.svg});
    html += figure_html(figure);
  }
  return html;
}

}  // namespace slipfit
