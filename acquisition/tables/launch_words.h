// How a launch's own CSV spells what is no number. Its writer and its reader share these.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/launch_track.h"

namespace slipfit {

[[nodiscard]] std::string_view rate_source_name(RateSource source);
[[nodiscard]] std::optional<RateSource> rate_source_named(std::string_view name);

// Findings of reading and tracking, as in "no_led; timestamp_gap missing_frames=3 frames=80/95".
// Subjects are percent-encoded. Their source and launch are not kept.
[[nodiscard]] std::string findings_text(const std::vector<Finding>& findings);
[[nodiscard]] std::optional<std::vector<Finding>> findings_from_text(std::string_view text);

}  // namespace slipfit
