// A model's inputs and outputs, as files and people get them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "experiments/experiment.h"
#include "reports/html/page.h"
#include "reports/output_files.h"
#include "reports/tables/csv.h"

namespace slipfit {

// With its unit. Empty if there is no value.
[[nodiscard]] std::string symbol_value_text(const Settings& settings, std::size_t symbol);
[[nodiscard]] std::string output_text(const Outputs& outputs, const Quantity& output);

[[nodiscard]] CsvCell output_cell(const Outputs& outputs, std::string_view name);

// Of the symbols that have a value, but for those in `except`.
[[nodiscard]] std::string settings_section_html(const Settings& settings,
                                                const std::vector<std::size_t>& except = {});

// Adds each figure's SVG to `files`, and returns them all as markup.
[[nodiscard]] std::string add_figures(const std::vector<Figure>& figures,
                                      std::vector<OutputFile>& files);

}  // namespace slipfit
