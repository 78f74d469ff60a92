// Tracker's project file (.trk): marks in pixels, and the axes that turn them into lengths.
#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "acquisition/tables/sheet.h"
#include "base/finding.h"

namespace slipfit {

[[nodiscard]] bool is_tracker_xml(pugi::xml_node root);

// Adds a sheet for each point mass, with the frame, t, x and y that Tracker's own table shows.
// Reports dropped frames, and video filters that bend the picture in which the marks were made.
std::vector<Finding> read_tracker_project(pugi::xml_node root, SheetBuilder& sheets);

}  // namespace slipfit
