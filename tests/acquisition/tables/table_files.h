// One known launch, and the means to save it in many forms and read it back.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "acquisition/tables/read_table.h"
#include "tests/acquisition/tables/ladder_request.h"

namespace slipfit::testing {

struct Reading {
  int frame = 0;
  double t = 0.0;      // s.
  double x = 0.0;      // The lower ball's displacement, in m.
  double upper = 0.0;  // The upper ball's height, in m.
};
using Readings = std::vector<Reading>;

// The paper's rig from rest to about its detachment, in 0.37 s.
Readings launch_readings(double rate_hz = 240.0, int stride = 1);

// A line for each reading, from a format with the fields frame, t, ms, x, cm, mm and upper.
std::string lines(std::string_view format, const Readings& readings = launch_readings());
std::string with_commas(const std::string& text);
std::string zipped(const std::vector<std::pair<std::string, std::string>>& members);

std::vector<Measurement> launches_of(std::string_view bytes,
                                     const std::vector<std::string>& settings = {});
NamedColumns columns_of(std::string_view bytes);
// The message, or nothing if the table was read.
std::string refusal_of(std::string_view bytes, const std::vector<std::string>& settings = {});

// The largest miss in time is under 0.1 % of the launch, and that in place under 0.11 mm.
void check_launch(const Measurement& launch, const Readings& truth = launch_readings());
Measurement check_table(std::string_view bytes, const std::vector<std::string>& settings = {},
                        const Readings& truth = launch_readings());
const Finding& finding_of(const Measurement& launch, FindingKind kind);

// The same launch as other programs save it.
std::string kinovea_json();
std::string xlsx_sheet();
std::string xlsx(const std::string& sheet);
// The marks are 2000 px to the metre, along axes turned by 30 degrees.
std::string tracker_project(const Readings& readings = launch_readings(),
                            double frame_ms = 1000.0 / 240, std::string_view video = "");

}  // namespace slipfit::testing
