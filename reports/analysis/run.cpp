#include "reports/analysis/run.h"

#include <algorithm>

namespace slipfit {

const LaunchRecord* record_of(const Run& run, std::size_t launch) {
  return launch < run.records.size() ? &run.records[launch] : nullptr;
}

std::vector<RigValue> rig_overrides(const Run& run, std::size_t launch) {
  const LaunchRecord* record = record_of(run, launch);
  if (record == nullptr) return {};
  const std::vector<RigValue> common = rig_values(run.rig);
  std::vector<RigValue> own = rig_values(record->rig);
  std::erase_if(own, [&](const RigValue& value) {
    const auto other = std::ranges::find(common, value.key, &RigValue::key);
    return other != common.end() && other->text == value.text && other->u == value.u;
  });
  return own;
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
