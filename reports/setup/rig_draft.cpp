#include "reports/setup/rig_draft.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "acquisition/config/rig_text.h"

namespace slipfit {
namespace {

Rig without_edited_keys(Rig rig) {
  rig.hints = {.bodies = rig.hints.bodies, .pivot = rig.hints.pivot};
  rig.ruler.toward_camera_m.reset();
  rig.ruler.above_m.reset();
  return rig;
}

// The rig's assignments, each with its table's name in front.
std::vector<std::string> dotted_lines(const Rig& rig) {
  std::vector<std::string> lines;
  std::istringstream text(rig_toml(rig));
  std::string table;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with('[')) {
      table = line.substr(1, line.size() - 2) + '.';
    } else if (!line.empty() && !line.starts_with('#')) {
      lines.push_back(table + line);
    }
  }
  return lines;
}

std::string input_table(const std::string& name, const Rig& own, const Rig& common) {
  const std::vector<std::string> shared = dotted_lines(common);
  // A JSON string is a TOML string too.
  std::string text = "\n[inputs." + nlohmann::json(name).dump() + "]\n";
  for (const std::string& line : dotted_lines(own)) {
    if (std::ranges::find(shared, line) == shared.end()) text += line + '\n';
  }
  return text;
}

}  // namespace

const Rig& RigFileContents::rig_for(const std::string& input_name) const {
  const auto own = std::ranges::find(inputs, input_name, &std::pair<std::string, Rig>::first);
  return own == inputs.end() ? rig : own->second;
}

RigDraft rig_draft(const RigFileContents& file, const std::string& video_name) {
  const Rig& own = file.rig_for(video_name);
  const bool has_own_table = &own != &file.rig;
  std::string others;
  for (const auto& [name, rig] : file.inputs) {
    if (name != video_name) others += input_table(name, rig, file.rig);
  }
  if (has_own_table) {
    return {.before_offset = rig_toml(file.rig) + others +
                             input_table(video_name, without_edited_keys(own), file.rig),
            .has_dotted_keys = true};
  }
  // The page's hints go last, in one table with those that it keeps.
  Rig kept = without_edited_keys(own);
  std::string hints = "\n[hints]\n";
  for (const std::string& line : dotted_lines(kept)) {
    if (line.starts_with("hints.")) hints += line.substr(line.find('.') + 1) + '\n';
  }
  kept.hints = {};
  const std::string text = rig_toml(kept);
  constexpr std::string_view kHeading = "\n[ruler]\n";  // Always there, for ruler.scale.
  const std::size_t gap = text.find(kHeading) + kHeading.size();
  return {text.substr(0, gap), text.substr(gap) + others + hints};
}

}  // namespace slipfit
