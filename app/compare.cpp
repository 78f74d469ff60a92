#include "app/output_claim.h"
#include "app/public_errors.h"
#include "reports/comparison/comparison.h"
#include "reports/json/stored_result.h"
#include "slipfit/slipfit.h"

namespace slipfit {

Answer compare(const CompareOptions& options) {
  return with_public_errors([&] {
    StoredResult first = read_result(options.first);
    const auto pair = compare_pair(std::move(first), read_result(options.second), options.same_rig);
    Answer answer{comparison_summary(pair), comparison_json(pair)};
    if (const auto& folder = options.output_folder) {
      OutputFolder output(
          {.folder = *folder, .command = "compare", .inputs = {options.first, options.second}});
      output.commit(comparison_files(pair));
      answer.report = output.path() / "comparison.html";
    }
    return answer;
  });
}

}  // namespace slipfit
