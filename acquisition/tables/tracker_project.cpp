#include "acquisition/tables/tracker_project.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <map>

#include "acquisition/rig/rig.h"
#include "acquisition/tables/text.h"

namespace slipfit {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

pugi::xml_node property(pugi::xml_node object, const char* name) {
  return object.find_child_by_attribute("property", "name", name);
}

pugi::xml_node object_in(pugi::xml_node object, const char* name) {
  return property(object, name).child("object");
}

double number(pugi::xml_node object, const char* name, double otherwise) {
  const Cell cell = stored_number_cell(property(object, name).text().get());
  return cell.is_number() ? cell.value : otherwise;
}

bool has_class(pugi::xml_node object, std::string_view name) {
  return std::string_view(object.attribute("class").value()).ends_with(name);
}

// The entries "[n]" of an array, by frame.
std::map<double, pugi::xml_node> frame_data(pugi::xml_node object) {
  std::map<double, pugi::xml_node> entries;
  for (const pugi::xml_node entry : property(object, "framedata").children("property")) {
    const Cell frame =
        text_cell(replaced(replaced(entry.attribute("name").value(), "[", ""), "]", ""));
    if (frame.is_number()) entries[frame.value] = entry.child("object");
  }
  return entries;
}

struct Axes {
  Pixel origin;
  double angle_rad = 0.0;
  double x_px_per_unit = 1.0;
  double y_px_per_unit = 1.0;

  // The picture's y points down and the world's up.
  std::pair<double, double> world_from(Pixel mark) const {
    const double dx = (mark.x - origin.x) / x_px_per_unit;
    const double dy = (mark.y - origin.y) / y_px_per_unit;
    return {dx * std::cos(angle_rad) - dy * std::sin(angle_rad),
            -dx * std::sin(angle_rad) - dy * std::cos(angle_rad)};
  }
};

// Each key frame's axes hold until the next.
std::map<double, Axes> key_frames(pugi::xml_node panel) {
  std::map<double, Axes> keys;
  for (const auto& [frame, key] : frame_data(object_in(panel, "coords"))) {
    keys[frame] = {{number(key, "xorigin", 0.0), number(key, "yorigin", 0.0)},
                   number(key, "angle", 0.0) * kRadiansPerDegree,
                   number(key, "xscale", 1.0),
                   number(key, "yscale", 1.0)};
  }
  if (keys.empty()) keys[0] = {};
  return keys;
}

struct Clip {
  double first = 0.0;
  double step = 1.0;
  double steps = 0.0;
  double start_ms = 0.0;
  double frame_ms = 0.0;

  // Marks outside the clip are left over from an earlier one, and Tracker hides them.
  bool includes(double frame) const {
    return frame >= first && frame - first < step * steps && std::fmod(frame - first, step) == 0;
  }
};

Clip clip_of(pugi::xml_node panel) {
  const pugi::xml_node clip = object_in(panel, "videoclip");
  return {number(clip, "startframe", 0.0), number(clip, "stepsize", 1.0),
          number(clip, "stepcount", std::numeric_limits<double>::infinity()),
          number(clip, "starttime", 0.0),
          number(object_in(panel, "clipcontrol"), "delta_t", kNoValue)};
}

// Old projects name no unit, and those never calibrated name one in vain.
std::string unit_suffix(pugi::xml_node panel, const Axes& axes) {
  if (axes.x_px_per_unit == 1.0) return " (px)";
  const Unit* unit = find_unit(property(panel, "length_unit").text().get());
  return unit == nullptr ? "" : fmt::format(" ({})", unit->name);
}

std::vector<std::string> bending_filters(pugi::xml_node panel) {
  std::vector<std::string> names;
  const pugi::xml_node video = object_in(object_in(panel, "videoclip"), "video");
  for (const pugi::xml_node item : property(video, "filters").children("property")) {
    const pugi::xml_node filter = item.child("object");
    if (has_class(filter, "PerspectiveFilter")) names.emplace_back("Tracker's perspective filter");
    if (has_class(filter, "DistortionFilter")) names.emplace_back("Tracker's distortion filter");
  }
  return names;
}

}  // namespace

bool is_tracker_xml(pugi::xml_node root) {
  return contains(root.attribute("class").value(), "org.opensourcephysics");
}

std::vector<std::string> read_tracker_project(pugi::xml_node root, SheetBuilder& sheets) {
  const std::map<double, Axes> keys = key_frames(root);
  const Clip clip = clip_of(root);
  const std::string unit = unit_suffix(root, keys.begin()->second);
  for (const pugi::xml_node item : property(root, "tracks").children("property")) {
    const pugi::xml_node track = item.child("object");
    if (!has_class(track, ".PointMass")) continue;
    sheets.start_sheet(property(track, "name").text().get());
    sheets.add_row(
        {text_cell("frame"), text_cell("t (s)"), text_cell("x" + unit), text_cell("y" + unit)});
    for (const auto& [frame, mark] : frame_data(track)) {
      if (!clip.includes(frame)) continue;
      auto key = keys.upper_bound(frame);
      if (key != keys.begin()) --key;
      const auto [x, y] =
          key->second.world_from({number(mark, "x", kNoValue), number(mark, "y", kNoValue)});
      const double time_s = (clip.start_ms + (frame - clip.first) * clip.frame_ms) / 1000;
      sheets.add_row({number_cell(frame), number_cell(time_s), number_cell(x), number_cell(y)});
    }
  }
  return bending_filters(root);
}

}  // namespace slipfit
