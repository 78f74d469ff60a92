#include "reports/analysis/run_files.h"

#include "reports/analysis/files/launch_tables.h"
#include "reports/analysis/files/results_json.h"
#include "reports/analysis/page/page.h"

namespace slipfit {

std::vector<OutputFile> run_files(const Run& run) {
  std::vector<OutputFile> files;
  for (std::size_t i = 0; i < run.analysis.launches.size(); ++i) {
    files.push_back({launch_table_name(i), launch_table(run, i)});
  }
  files.push_back({"launches.csv", launches_table(run)});
  files.push_back({"report.html", page_html({"slipfit", element_html("pre", run_summary(run))})});
  files.push_back({"results.json", results_json(run)});
  return files;
}

}  // namespace slipfit
