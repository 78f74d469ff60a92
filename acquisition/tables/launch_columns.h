// How a launch's own CSV names its columns, and spells what is no number. Its writer and its reader
// share these.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/measurement.h"

namespace slipfit {

// A lone length is in millimetres, as in xi_mm; any other channel in its own unit, as in x (m).
struct ChannelHeadings {
  ChannelHeadings(const std::string& name, const std::string& unit, bool is_alone);

  double per_unit = 1.0;  // The table's units in one of the channel's.
  std::string time, value, model, residual, sigma, set_aside, origin, resolution, unit_is_assumed;
};

inline constexpr std::pair<std::string_view, double InstrumentErrors::*> kErrorColumns[] = {
    {"scale_u", &InstrumentErrors::scale_u},
    {"bend_u_per_m", &InstrumentErrors::bend_u_per_m},
    {"scale_discrepancy", &InstrumentErrors::scale_discrepancy},
    {"angle_zero_u_rad", &InstrumentErrors::angle_zero_u_rad},
    {"angle_scale_u", &InstrumentErrors::angle_scale_u}};
static_assert(std::size(kErrorColumns) * sizeof(double) == sizeof(InstrumentErrors),
              "Give every error a column");

// As in x_px for the first body, and x2_px for the next.
[[nodiscard]] std::string body_heading(std::string_view quantity, std::size_t body);
inline constexpr std::string_view kDetachmentPrefix = "detach";  // Other events' is their name.

[[nodiscard]] std::string_view rate_source_name(RateSource source);
[[nodiscard]] std::optional<RateSource> rate_source_named(std::string_view name);

// Findings of any kind, as in "no_led; timestamp_gap missing_frames=3 frames=80/95".
// Subjects are percent-encoded. Their source and launch are not kept.
[[nodiscard]] std::string findings_text(const std::vector<Finding>& findings);
[[nodiscard]] std::optional<std::vector<Finding>> findings_from_text(std::string_view text);

}  // namespace slipfit
