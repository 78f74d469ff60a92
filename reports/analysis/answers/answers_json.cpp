// The JSON of `compare` and `plan`, apart from their words because its header is slow to compile.
#include <cmath>

#include "reports/analysis/answers/comparison.h"
#include "reports/analysis/answers/plan_summary.h"
#include "reports/analysis/files/json.h"
#include "reports/analysis/words/verdict_words.h"

namespace slipfit {
namespace {

constexpr int kAnswerFormat = 1;

Json result_json(const StoredResult& result) {
  Json json{{"name", result.name}};
  json.update(estimate_json(result.analysis.parameters.at(0)));
  json["verdict"] = verdict_name(result.analysis.verdict);
  return json;
}

// Without the last digit's error, so that 30° stays 30.
double in_degrees(double angle_rad) {
  return std::round(angle_rad / kRadiansPerDegree * 1e9) / 1e9;
}

Json angle_json(const AnglePlan& plan) {
  const auto if_moving = [&](auto value) { return plan.moves ? Json(value) : Json(); };
  return {{"angle_deg", in_degrees(plan.angle_rad)},
          {"sticking_mu", plan.sticking_mu},
          {"moves", plan.moves},
          {"detachment_s", number_or_null(plan.detachment_s)},
          {"duration_s", if_moving(plan.duration_s)},
          {"frames", if_moving(plan.frames)},
          {"travel_mm", if_moving(1e3 * plan.travel_m)},
          {"top_speed_m_s", if_moving(plan.top_speed_m_s)},
          {"u", number_or_null(plan.u)}};
}

}  // namespace

std::string comparison_json(const ComparedPair& pair) {
  const Comparison& comparison = pair.comparison;
  return json_text({{"format", kAnswerFormat},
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

std::string plan_json(const PlanRequest& request, const Plan& plan) {
  const auto count_json = [](const CountPlan& count) {
    return Json{{"launches", count.launches}, {"u", count.u}};
  };
  return json_text({{"format", kAnswerFormat},
                    {"mu", request.mu},
                    {"frame_rate_hz", request.frame_rate_hz},
                    {"noise_mm", 1e3 * request.noise_m},
                    {"launches", request.launches},
                    {"between_launch_sd", request.between_launch_sd},
                    {"has_leds", request.has_leds},
                    {"smallest_angle_deg",
                     plan.smallest_angle_rad ? Json(in_degrees(*plan.smallest_angle_rad)) : Json()},
                    {"chosen", angle_json(plan.chosen)},
                    {"u_rig", plan.chosen.u ? Json(plan.rig_u) : Json()},
                    {"counts", array_of(plan.counts, count_json)},
                    {"budget", array_of(plan.budget, budget_line_json)},
                    {"angles", array_of(plan.angles, angle_json)}});
}

}  // namespace slipfit
