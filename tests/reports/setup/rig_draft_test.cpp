#include "reports/setup/rig_draft.h"

#include <doctest/doctest.h>

#include "acquisition/config/rig_file.h"
#include "acquisition/config/rig_text.h"
#include "tests/test_files.h"

namespace slipfit::testing {
namespace {

TEST_CASE("a draft with its gaps filled changes the edited keys and nothing else") {
  const ScratchFolder folder;
  const auto original = folder.write("rig.toml", R"(
    body.length_mm = { value = 300, u = 0.1 }
    ruler.above_mm = -3
    hints.release_led = [1, 2]
    hints.pivot = [7, 8]
    notes.operator = "A \"B\" [ruler]"
    [inputs."b \"2\".mp4"]
    launch.angle_deg = 35
    hints.detach_led = [3, 4]
  )");
  const std::string named = "b \"2\".mp4";
  const RigFileContents file{read_rig(original), {{named, read_rig(original, {}, named)}}};
  for (const std::string& video : {std::string("a.mp4"), named}) {
    CAPTURE(video);
    const RigDraft draft = rig_draft(file, video);
    const auto key = [&](const std::string& table) {
      return draft.has_dotted_keys ? table + '.' : "";
    };
    std::string text = draft.before_offset + key("ruler") + "above_mm = -4\n" + draft.before_hints +
                       key("hints") + "release_led = [5, 6]\n";
    if (video == named) text += key("hints") + "detach_led = [3, 4]\n";
    const auto edited = folder.write("edited.toml", text);
    CHECK(rig_toml(read_rig(edited, {}, video)) ==
          rig_toml(read_rig(original, {"ruler.above_mm=-4", "hints.release_led=[5, 6]"}, video)));
    CHECK(read_rig(edited, {}, named).launch.angle_rad == file.rig_for(named).launch.angle_rad);
    CHECK(read_rig(edited).launch.angle_rad == file.rig.launch.angle_rad);
  }
}

}  // namespace
}  // namespace slipfit::testing
