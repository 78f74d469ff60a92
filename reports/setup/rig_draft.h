// The user's rig file as text, with gaps for the keys that the setup page edits.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "acquisition/config/rig.h"

namespace slipfit {

// All that a rig file holds.
struct RigFileContents {
  Rig rig;
  std::vector<std::pair<std::string, Rig>> inputs;  // As read for each [inputs."NAME"].

  [[nodiscard]] const Rig& rig_for(const std::string& input_name) const;
};

// The file is `before_offset`, the ruler's offset, `before_hints` and the hints.
struct RigDraft {
  std::string before_offset;
  std::string before_hints;
  // The gaps lie in the video's own [inputs] table, where keys are written in full: hints.ball.
  bool has_dotted_keys = false;
};

[[nodiscard]] RigDraft rig_draft(const RigFileContents& file, const std::string& video_name);

}  // namespace slipfit
