// What `slipfit compare` says of two results.
#pragma once

#include <string>
#include <vector>

#include "calibration/inference/compare.h"
#include "reports/json/stored_result.h"
#include "reports/output_files.h"

namespace slipfit {

struct ComparedPair {
  StoredResult first;
  StoredResult second;
  Comparison comparison;  // Of their headline parameters.
};

// Throws InputError if the two differ in their first parameter.
[[nodiscard]] ComparedPair compare_pair(StoredResult first, StoredResult second,
                                        std::optional<bool> same_rig);

// What the difference means, and what speaks against trusting it.
[[nodiscard]] std::string comparison_sentence(const ComparedPair& pair);
[[nodiscard]] std::vector<std::string> comparison_cautions(const ComparedPair& pair);

[[nodiscard]] std::string comparison_summary(const ComparedPair& pair);
[[nodiscard]] std::string comparison_json(const ComparedPair& pair);
// figures/*.svg, comparison.html and comparison.json.
[[nodiscard]] std::vector<OutputFile> comparison_files(const ComparedPair& pair);

}  // namespace slipfit
