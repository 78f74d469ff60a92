#include "app/output_folder.h"

#include <algorithm>
#include <fstream>
#include <set>
#include <string>

#include "acquisition/config/rig_text.h"
#include "base/input_error.h"
#include "reports/tables/launch_tables.h"

namespace slipfit {
namespace {

namespace fs = std::filesystem;

constexpr const char* kResultsName = "results.json";
// Lists the files of the last run, one a line. Only those are ever removed.
constexpr const char* kManifestName = "reuse/files.txt";

constexpr const char* kAssumedMark = "# No rig file was given.";

fs::path rig_name(const fs::path& table) {
  return "reuse" / table.filename().replace_extension(".toml");
}

std::set<std::string> earlier_files(const fs::path& folder) {
  std::set<std::string> names;
  std::ifstream manifest(folder / kManifestName);
  for (std::string name; std::getline(manifest, name);) {
    const fs::path path = fs::path(name).lexically_normal();
    if (path.has_filename() && path.is_relative() && *path.begin() != "..") {
      names.insert(path.generic_string());
    }
  }
  return names;
}

}  // namespace

bool is_results_file(const fs::path& path) {
  return path.filename() == kResultsName &&
         !stored_launches(fs::absolute(path).parent_path()).empty();
}

std::vector<StoredLaunch> stored_launches(const fs::path& folder) {
  std::vector<StoredLaunch> launches;
  const std::set<std::string> names = earlier_files(folder);
  while (names.contains(launch_table_name(launches.size()))) {
    const fs::path table = folder / launch_table_name(launches.size());
    launches.push_back({table, stored_rig_of(table)});
  }
  return launches;
}

std::optional<fs::path> stored_rig_of(const fs::path& table) {
  const fs::path rig = table.parent_path() / rig_name(table);
  std::error_code ignored;
  if (table.extension() != ".csv" || !fs::is_regular_file(rig, ignored)) return std::nullopt;
  return rig;
}

bool is_assumed(const fs::path& stored_rig) {
  std::ifstream file(stored_rig);
  std::string first_line;
  return std::getline(file, first_line) && first_line.starts_with(kAssumedMark);
}

void check_holds_no_results(const fs::path& folder) {
  if (earlier_files(folder).empty()) return;
  throw InputError(folder.string(), "it holds the results of an analysis, which would be spoilt",
                   "Choose another output folder with -o");
}

std::vector<OutputFile> rig_files(const Run& run) {
  const bool assumed =
      std::ranges::count(run.analysis.findings, FindingKind::assumed_rig, &Finding::kind) > 0;
  const std::string head = assumed ? std::string(kAssumedMark) + '\n' : "";
  std::vector<OutputFile> files;
  for (const LaunchRecord& record : run.records) {
    Rig rig = record.rig;
    rig.table = {};  // It said how to read the input, not the launch's own table.
    rig.camera.calibration_file.reset();
    files.push_back(
        {rig_name(launch_table_name(files.size())).generic_string(), head + rig_toml(rig)});
  }
  return files;
}

void replace_results(const fs::path& folder, const std::vector<OutputFile>& files,
                     const std::vector<fs::path>& inputs) {
  std::set<std::string> stale = earlier_files(folder);
  std::set<fs::path> touched;
  for (const std::string& name : stale) touched.insert(fs::weakly_canonical(folder / name));
  std::vector<OutputFile> all = {{kManifestName, ""}};
  for (const OutputFile& file : files) {
    touched.insert(fs::weakly_canonical(folder / file.name));
    stale.erase(file.name);
    all.front().bytes += file.name + '\n';
    all.push_back(file);
  }
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    if (touched.contains(fs::canonical(input, ignored))) {
      throw InputError(input.string(), "this input would be overwritten by the results",
                       "Choose another output folder with -o");
    }
  }
  write_files(folder, all);
  for (const std::string& name : stale) {
    std::error_code ignored;
    fs::remove(folder / name, ignored);
  }
}

}  // namespace slipfit
