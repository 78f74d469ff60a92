// An uncertainty budget on a page.
#pragma once

#include <string>
#include <vector>

#include "calibration/core/analysis.h"
#include "reports/analysis/page/page.h"

namespace slipfit {

// `result` names what the budget is of, as in "μ".
[[nodiscard]] Figure budget_figure(const std::vector<BudgetLine>& budget,
                                   const std::string& result);
[[nodiscard]] std::string budget_table_html(const std::vector<BudgetLine>& budget,
                                            const std::string& result);

}  // namespace slipfit
