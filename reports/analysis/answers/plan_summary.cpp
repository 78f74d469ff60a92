#include "reports/analysis/answers/plan_summary.h"

#include <fmt/format.h>

#include "reports/parts/text/numbers.h"

#include "reports/analysis/words/budget_words.h"
#include "reports/parts/text/terminal.h"

namespace slipfit {
namespace {

std::string degrees(double angle_rad) { return compact(angle_rad / kRadiansPerDegree, 3) + "°"; }

std::string launches_text(int count) { return counted(static_cast<std::size_t>(count), "launch"); }

std::string motion_text(const PlanRequest& request, const Plan& plan) {
  const AnglePlan& chosen = plan.chosen;
  const std::string start =
      fmt::format("With mu = {} the body {}.", compact(request.mu),
                  !plan.smallest_angle_rad ? "moves at no angle"
                  : *plan.smallest_angle_rad < 0.05 * kRadiansPerDegree
                      ? "moves at any angle"
                      : "moves when released at more than " + degrees(*plan.smallest_angle_rad) +
                            " from the wall");
  if (!chosen.moves) {
    return fmt::format("{} At {} it stays at rest, and would move only with mu below {}.", start,
                       degrees(chosen.angle_rad), significant(chosen.sticking_mu, 3));
  }
  return fmt::format(
      "{} At {} a launch lasts {} s, or {} at {} frames/s, and the lower ball travels {} mm at up "
      "to {} m/s.{}",
      start, degrees(chosen.angle_rad), significant(chosen.duration_s, 2),
      counted(static_cast<std::size_t>(chosen.frames), "frame"), compact(request.frame_rate_hz),
      significant(1e3 * chosen.travel_m, 3), significant(chosen.top_speed_m_s, 2),
      chosen.u ? "" : " That is too few frames for a fit.");
}

std::string angles_table(const PlanRequest& request, const Plan& plan) {
  TerminalRows rows{{"angle", " moves if mu <", " frames", " travel",
                     " u from " + launches_text(request.launches)}};
  for (const AnglePlan& angle : plan.angles) {
    rows.push_back({degrees(angle.angle_rad), " " + significant(angle.sticking_mu, 3)});
    std::vector<std::string>& row = rows.back();
    if (!angle.moves) {
      row.emplace_back(" rests");
      continue;
    }
    row.insert(row.end(), {" " + std::to_string(angle.frames),
                           " " + with_decimals(1e3 * angle.travel_m, 0) + " mm",
                           " " + (angle.u ? significant(*angle.u, 2) : "too few frames")});
  }
  return aligned("  ", rows);
}

std::string counts_text(const PlanRequest& request, const Plan& plan) {
  if (!plan.chosen.u) return {};
  TerminalRows rows{{"launches"}, {"u of mu"}};
  for (const CountPlan& count : plan.counts) {
    rows[0].push_back(" " + std::to_string(count.launches));
    rows[1].push_back(" " + significant(count.u, 2));
  }
  const std::string assumed = fmt::format(
      "This assumes a track good to {} mm, {}, and {}.", compact(1e3 * request.noise_m, 2),
      request.has_leds ? "both LEDs in view" : "no LEDs",
      request.between_launch_sd > 0.0
          ? "a scatter of " + compact(request.between_launch_sd, 2) + " between launches"
          : "no scatter between launches (see --scatter)");
  return "\n" +
         paragraph("", fmt::format("At {}, expect a standard uncertainty of {} from {}. The rig's "
                                   "own errors keep it above {}.",
                                   degrees(plan.chosen.angle_rad), significant(*plan.chosen.u, 2),
                                   launches_text(request.launches), significant(plan.rig_u, 2))) +
         "\n" + aligned("  ", rows) + "\n" +
         paragraph("", budget_advice(plan.budget, *plan.chosen.u)) + "\n" + paragraph("", assumed);
}

}  // namespace

std::string plan_summary(const PlanRequest& request, const Plan& plan) {
  return paragraph("", motion_text(request, plan)) + "\n" + angles_table(request, plan) +
         counts_text(request, plan);
}

}  // namespace slipfit
