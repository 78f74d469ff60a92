#include "reports/run_files.h"

#include "reports/html/report.h"
#include "reports/json/results_json.h"
#include "reports/tables/launch_tables.h"

namespace slipfit {

std::vector<OutputFile> run_files(const Run& run) {
  std::vector<OutputFile> files;
  for (std::size_t i = 0; i < run.analysis.launches.size(); ++i) {
    files.push_back({launch_table_name(i), launch_table(run, i)});
  }
  files.push_back({"launches.csv", launches_table(run)});
  for (OutputFile& file : report_files(run)) files.push_back(std::move(file));
  files.push_back({"results.json", results_json(run)});
  return files;
}

}  // namespace slipfit
