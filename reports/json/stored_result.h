// Reads a results.json back.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "calibration/analysis.h"

namespace slipfit {

struct StoredResult {
  std::string name;  // As the user gave it.
  // Its model, law, parameters, verdict, budget and degrees of freedom, and of each launch the
  // names, parameters and verdict: what a comparison needs.
  Analysis analysis;
  std::vector<std::string> problems;  // The titles of the findings that put it in doubt.
  std::vector<std::pair<std::string, std::string>> notes;
  std::set<std::string> input_hashes;  // Of the files that its launches came from.
};

// `path` is a results.json, or the folder that holds one. Throws InputError if it is none, or of a
// later format.
[[nodiscard]] StoredResult read_result(const std::filesystem::path& path);

}  // namespace slipfit
