#include "reports/setup/setup_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "acquisition/video/encoding.h"
#include "base/parallel.h"
#include "embedded/setup_css.h"
#include "embedded/setup_html.h"
#include "embedded/setup_js.h"
#include "reports/html/page.h"
#include "reports/messages/safe_text.h"

namespace slipfit {
namespace {

using nlohmann::json;

// Frames from all through the recording, and from its first launch.
std::set<int> frames_to_show(const VideoInfo& info, const RecordingSurvey& survey,
                             const Rig::Hints& hints) {
  constexpr double kPixelsInAll = 24e6;  // Keeps the page to a few megabytes.
  constexpr int kLaunchSteps = 4;
  const int steps = std::clamp(static_cast<int>(kPixelsInAll / info.width / info.height), 6, 24);
  const int last = static_cast<int>(info.frames.size()) - 1;
  std::set<int> frames;
  const auto spread = [&](FrameRange range, int count) {
    for (std::int64_t i = 0; i <= count; ++i) {
      const auto frame = static_cast<int>(range.first + (range.last - range.first) * i / count);
      frames.insert(std::clamp(frame, 0, last));
    }
  };
  spread(hints.frames.value_or(FrameRange{0, last}), steps);
  if (survey.frames) spread(*survey.frames, kLaunchSteps);
  if (survey.ruler) frames.insert(survey.ruler_frame);
  return frames;
}

std::string images_html(const VideoSource& video, const std::set<int>& frames) {
  constexpr int kQualityPercent = 85;  // Ticks must survive the magnifier.
  // Frames that follow the same key frame are decoded in one pass.
  std::map<int, std::vector<int>> after_key;
  for (const int frame : frames) {
    int key = frame;
    while (key > 0 && !video.info().frames[key].key) --key;
    after_key[key].push_back(frame);
  }
  std::vector<std::string> parts(after_key.size());
  parallel_for(parts.size(), [&](std::size_t part) {
    const std::vector<int>& wanted = std::next(after_key.begin(), static_cast<int>(part))->second;
    const auto reader = video.read({wanted.front(), wanted.back()});
    while (const std::optional<VideoFrame> frame = reader->next()) {
      if (!frames.contains(frame->index)) continue;
      parts[part] +=
          fmt::format(R"(<img data-frame="{0}" alt="Frame {0}" src="{1}">)", frame->index,
                      data_url("image/jpeg", encode_jpeg(to_rgb(*frame), kQualityPercent)));
    }
  });
  std::string html;
  for (const std::string& part : parts) html += part + '\n';
  return html;
}

json place(const Pixel& pixel) { return {{"x", pixel.x}, {"y", pixel.y}}; }
json place(const Circle& circle) {
  return {{"x", circle.centre.x}, {"y", circle.centre.y}, {"radius", circle.radius_px}};
}
template <typename T>
json place(const std::optional<T>& maybe) {
  return maybe ? place(*maybe) : json();
}

json found_json(const RecordingSurvey& survey) {
  json found = {{"ball", place(survey.ball)},
                {"release_led", place(survey.release_led)},
                {"detach_led", place(survey.detach_led)},
                {"ticks", json::array()}};
  if (survey.frames) found["frames"] = json::array({survey.frames->first, survey.frames->last});
  if (survey.ruler) {
    for (const RulerTick& tick : survey.ruler->ticks) found["ticks"].push_back(place(tick.place));
  }
  return found;
}

// What the page's fields start with, by their ids.
json given_json(const Rig& rig) {
  const Rig::Hints& hints = rig.hints;
  json given = json::object();
  const auto add_place = [&](const std::string& name, const json& at) {
    for (const auto& [axis, value] : at.items()) given[fmt::format("{}-{}", name, axis)] = value;
  };
  add_place("ball", place(hints.ball));
  add_place("release_led", place(hints.release_led));
  add_place("detach_led", place(hints.detach_led));
  if (hints.ruler_marks) {
    add_place("mark_a", place((*hints.ruler_marks)[0]));
    add_place("mark_b", place((*hints.ruler_marks)[1]));
  }
  const auto add_length = [&](const std::string& name, const std::optional<Uncertain>& length_m) {
    if (!length_m) return;
    given[name] = 1e3 * length_m->value;
    if (!length_m->u_is_default) given[name + "-u"] = 1e3 * length_m->u;
  };
  add_length("ruler_marks_apart_mm", hints.ruler_marks_apart_m);
  add_length("toward_camera_mm", rig.ruler.toward_camera_m);
  add_length("above_mm", rig.ruler.above_m);
  if (hints.frames) {
    given["first"] = hints.frames->first;
    given["last"] = hints.frames->last;
  }
  return given;
}

std::string outcome_html(const RecordingSurvey& survey) {
  if (!survey.error.empty()) {
    const std::size_t referral = survey.error.find("; `slipfit setup`");  // To this very page.
    return fmt::format(
        R"(<div class="result unsure"><p><b>slipfit needs your help.</b> {}</p></div>)",
        escaped(referral == std::string::npos
                    ? survey.error
                    : survey.error.substr(0, referral) + ", by clicking below."));
  }
  return fmt::format(
      R"(<div class="result good"><p><b>Found {} and the scale.</b> Check the )"
      "marks on the picture, and correct only what is wrong.</p></div>",
      survey.launches == 1 ? "a launch" : fmt::format("{} launches", survey.launches));
}

}  // namespace

std::string setup_page_html(const VideoSource& video, const std::string& video_name,
                            const RecordingSurvey& survey, const RigFileContents& file) {
  const VideoInfo& info = video.info();
  const Rig& rig = file.rig_for(video_name);
  const RigDraft draft = rig_draft(file, video_name);
  const json data = {{"width", info.width},
                     {"height", info.height},
                     {"lastFrame", info.frames.size() - 1},
                     {"found", found_json(survey)},
                     {"given", given_json(rig)},
                     {"beforeOffset", draft.before_offset},
                     {"beforeHints", draft.before_hints},
                     {"hasDottedKeys", draft.has_dotted_keys}};
  const std::string title = "Set up " + video_name;
  const std::string body_html =
      fmt::format("{}{}{}<div id=\"data\" hidden data-json=\"{}\">{}</div>\n",
                  element_html("h1", title), outcome_html(survey), embedded::setup_html,
                  escaped(data.dump(-1, ' ', true, json::error_handler_t::replace)),
                  images_html(video, frames_to_show(info, survey, rig.hints)));
  return page_html(
      {title, body_html, std::string(embedded::setup_css), std::string(embedded::setup_js)});
}

}  // namespace slipfit
