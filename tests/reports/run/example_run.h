// Runs made up for the reports' tests: plausible in size and shape, but no model's.
#pragma once

#include <string>
#include <vector>

#include "reports/output_files.h"
#include "reports/run.h"

namespace slipfit::testing {

// Markup, quotes, a formula, a terminal's escape sequence and a byte that is not UTF-8.
inline const std::string kHostileName = "=1+1 <script>alert(\"x\")</script> 'a' \x1b[31m \xff.mp4";

struct ExampleOptions {
  int launches = 1;
  int points = 150;
  bool video = true;
  std::size_t overview_bytes = 60'000;
  std::string source = "run.mp4";
};

// A consistent run of the ladder.
Run example_run(const ExampleOptions& options = {});

// Throws if there is no such file.
const std::string& file_named(const std::vector<OutputFile>& files, std::string_view name);

}  // namespace slipfit::testing
