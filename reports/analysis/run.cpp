#include "reports/analysis/run.h"

#include <algorithm>

namespace slipfit {

const LaunchRecord* record_of(const Run& run, std::size_t launch) {
  return launch < run.records.size() ? &run.records[launch] : nullptr;
}

std::size_t measured_points(const Channel& channel) {
  return static_cast<std::size_t>(std::ranges::count_if(
      channel.measured, [](const std::optional<double>& value) { return value.has_value(); }));
}

std::optional<double> rms_mm(const LaunchResult& launch) {
  const auto length = std::ranges::find(launch.channels, "m", &Channel::unit);
  if (launch.parameters.empty() || length == launch.channels.end()) return std::nullopt;
  return 1e3 * length->rms;
}

std::string reason_left_out(const Analysis& analysis, std::size_t launch) {
  for (const Finding& finding : analysis.findings) {
    const bool explains =
        finding.kind == FindingKind::excluded || finding.kind == FindingKind::not_fitted;
    if (explains && finding.launch == launch) return finding.subject;
  }
  return {};
}

}  // namespace slipfit
