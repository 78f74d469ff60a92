// The JSON of `compare`, apart from its words because the library's header is slow to compile.
#include "reports/comparison/comparison.h"
#include "reports/json/json.h"
#include "reports/messages/verdict.h"

namespace slipfit {
namespace {

constexpr int kComparisonFormat = 1;

Json result_json(const StoredResult& result) {
  Json json{{"name", result.name}};
  json.update(estimate_json(result.analysis.parameters.at(0)));
  json["verdict"] = verdict_name(result.analysis.verdict);
  return json;
}

}  // namespace

std::string comparison_json(const ComparedPair& pair) {
  const Comparison& comparison = pair.comparison;
  return json_text({{"format", kComparisonFormat},
                    {"parameter", comparison.difference.symbol},
                    {"a", result_json(pair.first)},
                    {"b", result_json(pair.second)},
                    {"difference", estimate_json(comparison.difference)},
                    {"degrees_of_freedom", comparison.degrees_of_freedom},
                    {"u_if_independent", comparison.independent_u},
                    {"differs", comparison.differs},
                    {"verdict", verdict_name(comparison.verdict)},
                    {"text", comparison_sentence(pair)},
                    {"cautions", comparison_cautions(pair)},
                    {"budget", array_of(comparison.budget, budget_line_json)}});
}

}  // namespace slipfit
