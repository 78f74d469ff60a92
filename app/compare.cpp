#include <fmt/format.h>

#include "app/public_errors.h"
#include "reports/comparison/comparison.h"
#include "reports/json/stored_result.h"
#include "reports/messages/safe_text.h"
#include "slipfit/slipfit.h"

namespace slipfit {

Answer compare(const CompareOptions& options) {
  return with_public_errors([&] {
    StoredResult first = read_result(options.first);
    const auto pair = compare_pair(std::move(first), read_result(options.second), options.same_rig);
    Answer answer{comparison_summary(pair), comparison_json(pair)};
    if (const auto& folder = options.output_folder) {
      write_files(*folder, comparison_files(pair));
      answer.text += fmt::format("Report: {}\n", printable((*folder / "comparison.html").string()));
    }
    return answer;
  });
}

}  // namespace slipfit
