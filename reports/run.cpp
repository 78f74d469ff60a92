#include "reports/run.h"

#include <algorithm>

#include "base/text.h"

namespace slipfit {

std::vector<RigValue> listed_values(const Run& run, std::size_t launch) {
  std::vector<RigValue> values = rig_values(run.records.at(launch).rig);
  std::erase_if(values, [&](const RigValue& value) {
    return !value.value || std::ranges::count(run.analysis.vocabulary.listed_keys, value.key) == 0;
  });
  return values;
}

std::optional<double> event_frame(const Measurement& measurement, std::string_view event) {
  const TimedEvent* timed = measurement.event(event);
  return timed != nullptr ? std::optional(timed->frame) : std::nullopt;
}

std::vector<RigValue> rig_overrides(const Run& run, std::size_t launch) {
  const std::vector<RigValue> common = rig_values(run.rig);
  std::vector<RigValue> own = rig_values(run.records.at(launch).rig);
  std::erase_if(own, [&](const RigValue& value) {
    const auto other = std::ranges::find(common, value.key, &RigValue::key);
    return other != common.end() && other->text == value.text && other->u == value.u;
  });
  for (RigValue& value : own) value.text = shared_rig_text(run.records[launch].rig, value.text);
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

std::string shared_error(const InputRecord& input) {
  const std::size_t name = input.error.find('/' + input.name);
  if (!input.error.starts_with('/') || name == std::string::npos) return input.error;
  return input.error.substr(name + 1);
}

std::string shared_rig_text(const Rig& rig, const std::string& text) {
  if (!rig.camera.calibration_file) return text;
  const auto file = std::filesystem::absolute(*rig.camera.calibration_file).lexically_normal();
  return replaced(text, file.string(), file.filename().string());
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
