// An uncertainty budget on a page.
#pragma once

#include <string>
#include <vector>

#include "calibration/analysis.h"
#include "reports/html/page.h"

namespace slipfit {

// `result` names what the budget is of, as in "μ". `legend` names the lines that belong to the rig,
// and the others.
[[nodiscard]] Figure budget_figure(const Vocabulary& vocabulary,
                                   const std::vector<BudgetLine>& budget, const std::string& result,
                                   std::vector<std::string> legend, std::string file);
[[nodiscard]] std::string budget_table_html(const Vocabulary& vocabulary,
                                            const std::vector<BudgetLine>& budget,
                                            const std::string& result);

}  // namespace slipfit
