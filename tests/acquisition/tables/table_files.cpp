#include "tests/acquisition/tables/table_files.h"

#include <zip.h>

#include <algorithm>
#include <cmath>

#include "acquisition/config/rig_file.h"
#include "base/input_error.h"
#include "base/text.h"
#include "tests/test_files.h"

namespace slipfit::testing {

// phi'' = k sin(phi), with k as if friction made the fall 1.6 times as slow.
Readings launch_readings(double rate_hz, int stride) {
  constexpr double kLength = 0.32;
  constexpr double kPull = 9.81 / (0.85 * kLength) / (1.6 * 1.6);
  constexpr double kStart = 30 * kRadiansPerDegree;
  constexpr int kSubsteps = 50;
  const double step = 1.0 / rate_hz / kSubsteps;
  Readings readings;
  double phi = kStart;
  double speed = 0.0;
  for (int frame = 0; phi < 1.1; ++frame) {
    if (frame % stride == 0) {
      readings.push_back({frame, frame / rate_hz, kLength * (std::sin(phi) - std::sin(kStart)),
                          kLength * std::cos(phi)});
    }
    for (int i = 0; i < kSubsteps; ++i) phi += step * (speed += step * kPull * std::sin(phi));
  }
  return readings;
}

std::string lines(std::string_view format, const Readings& readings) {
  std::string text;
  for (const Reading& r : readings) {
    text += fmt::format(fmt::runtime(format), fmt::arg("frame", r.frame), fmt::arg("t", r.t),
                        fmt::arg("ms", r.t * 1000), fmt::arg("x", r.x), fmt::arg("cm", r.x * 100),
                        fmt::arg("mm", r.x * 1000), fmt::arg("upper", r.upper));
    text += '\n';
  }
  return text;
}

std::string with_commas(const std::string& text) { return replaced(text, ".", ","); }

std::string zipped(const std::vector<std::pair<std::string, std::string>>& members) {
  const ScratchFolder folder;
  zip_t* archive = zip_open((folder / "zip").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, bytes] : members) {
    const zip_int64_t index = zip_file_add(
        archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
    zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1);
  }
  REQUIRE(zip_close(archive) == 0);
  return contents_of(folder / "zip");
}

std::vector<Measurement> launches_of(std::string_view bytes,
                                     const std::vector<std::string>& settings) {
  const ScratchFolder folder;
  return read_measurements(folder.write("table", bytes),
                           ladder_table_request(read_rig({}, settings)));
}

NamedColumns columns_of(std::string_view bytes) {
  const ScratchFolder folder;
  return read_named_columns(folder.write("table", bytes));
}

std::string refusal_of(std::string_view bytes, const std::vector<std::string>& settings) {
  try {
    launches_of(bytes, settings);
  } catch (const InputError& error) {
    CHECK(error.file().ends_with("/table"));
    CHECK(!error.remedy().empty());
    return error.what();
  }
  return {};
}

void check_launch(const Measurement& launch, const Readings& truth) {
  Readings seen;
  for (std::size_t i = 0; i < launch.rows(); ++i) {
    if (const auto& x = launch.channels.at(0).values.at(i))
      seen.push_back({0, launch.time_s[i], *x});
  }
  REQUIRE(seen.size() == truth.size());
  double miss_s = 0.0;
  double miss_m = 0.0;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    miss_s = std::max(miss_s, std::abs(seen[i].t - seen[0].t - (truth[i].t - truth[0].t)));
    miss_m = std::max(miss_m, std::abs(seen[i].x - (truth[i].x - truth[0].x)));
  }
  CHECK(miss_s < 1.01e-3 * (truth.back().t - truth[0].t));  // 239.76 may pass for 240.
  CHECK(miss_m < 0.11e-3);
}

Measurement check_table(std::string_view bytes, const std::vector<std::string>& settings,
                        const Readings& truth) {
  INFO(std::string(bytes.substr(0, 200)));
  const std::vector<Measurement> launches = launches_of(bytes, settings);
  REQUIRE(launches.size() == 1);
  check_launch(launches[0], truth);
  return launches[0];
}

const Finding& finding_of(const Measurement& launch, FindingKind kind) {
  const auto found = std::ranges::find(launch.findings, kind, &Finding::kind);
  REQUIRE((found != launch.findings.end()));
  return *found;
}

std::string kinovea_json() {
  const auto list = [](std::string_view format) {
    const std::string text = lines(format);
    return "[" + text.substr(0, text.rfind(',')) + "]";
  };
  return R"({"metadata": {"captureFramerate": 240, "videoFramerate": 30}, "data": {"keyframes": [],
      "timeseries": [{"name": "ball", "timeUnit": "ms", "dataUnit": "cm", "time": )" +
         list("{ms:.0f},") + R"(, "data": {"0": )" + list("[{cm:.3f}, 2.5],") + "}}]}}";
}

std::string xlsx_sheet() {
  return R"(<row r="2"><c r="B2" t="s"><v>0</v></c></row><row><c r="C3" t="str"><v>0</v></c></row>
      <row><c r="B4" t="s"><v>1</v></c><c t="inlineStr"><is><t>X (cm)</t></is></c></row>)" +
         lines(
             "<row><c/><c><v>{t}</v></c><c><f>A1*100</f><v>{cm}</v></c><c "
             "t='e'><v>#N/A</v></c></row>");
}

std::string xlsx(const std::string& sheet) {
  return zipped(
      {{"xl/workbook.xml", R"(<workbook><sheets><sheet name="Old" state="hidden" r:id="a"/>
                     <sheet name="Sheet1" r:id="a"/></sheets></workbook>)"},
       {"xl/_rels/workbook.xml.rels", R"(<Relationships><Relationship Id="a" Target="/xl/1.xml"/>
                     <Relationship Id="b" Type="x/sharedStrings" Target="text.xml"/></Relationships>)"},
       {"xl/text.xml",
        "<sst><si><t>Trajectory 1</t></si><si><r><t>Time</t></r><r><t> (s)</t></r></si></sst>"},
       {"xl/1.xml", "<worksheet><sheetData>" + sheet + "</sheetData></worksheet>"}});
}

std::string tracker_project(const Readings& readings, double frame_ms, std::string_view video) {
  const auto value = [](std::string_view name, const auto& text) {
    return fmt::format("<property name='{}'>{}</property>\n", name, text);
  };
  const auto object = [&](std::string_view name, std::string_view kind, const std::string& inside) {
    return value(name,
                 fmt::format("<object class='org.opensourcephysics.{}'>{}</object>", kind, inside));
  };
  std::string marks;
  for (const Reading& r : readings) {
    marks +=
        object(fmt::format("[{}]", r.frame), "FrameData",
               value("x", 100 + 2000 * r.x * std::sqrt(0.75)) + value("y", 400 - 2000 * r.x * 0.5));
  }
  const std::string axes = value("xorigin", 100) + value("yorigin", 400) + value("angle", 30) +
                           value("xscale", 2000) + value("yscale", 2000);
  return "<?xml version='1.0'?><object class='org.opensourcephysics.TrackerPanel'>" +
         object("videoclip", "VideoClip",
                object("video", "Video", std::string(video)) +
                    value("stepcount", readings.back().frame + 1)) +
         object("clipcontrol", "ClipControl", value("delta_t", frame_ms)) +
         object("coords", "Coords", value("framedata", object("[0]", "FrameData", axes))) +
         value("length_unit", "m") +
         value("tracks", object("item", "TapeMeasure", value("framedata", marks)) +
                             object("item", "PointMass",
                                    value("name", "mass A") + value("framedata", marks))) +
         "</object>";
}

}  // namespace slipfit::testing
