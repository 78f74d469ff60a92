// What slipfit writes as CSV or TOML, it reads back.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "acquisition/config/rig_file.h"
#include "acquisition/config/rig_keys.h"
#include "acquisition/config/rig_text.h"
#include "acquisition/tables/launch_words.h"
#include "acquisition/tables/probe_table.h"
#include "acquisition/tables/read_table.h"
#include "base/input_error.h"
#include "base/text.h"
#include "reports/tables/csv.h"
#include "reports/tables/launch_csv.h"
#include "tests/test_files.h"

namespace slipfit::testing {
namespace {

LaunchTrack filmed_launch() {
  LaunchTrack track{.source = "=a,\"b\".mp4",
                    .name = "007",
                    .frame_rate_hz = 239.76,
                    .rate_source = RateSource::tag,
                    .release = ContactTime{101.25, 0.4223, 2e-4, 0.0},
                    .detachment = ContactTime{115.5, 0.4817, 3e-4, 0.1},
                    .scale_u = 0.002,
                    .findings = {{.kind = FindingKind::timestamp_gap,
                                  .figures = {{"missing_frames", 3}},
                                  .frames = {104, 109}},
                                 {.kind = FindingKind::launch_lost, .subject = "50 %; a=b"}}};
  for (int i = 0; i < 20; ++i) {
    TrackPoint& point =
        track.points.emplace_back(TrackPoint{.frame = 100 + i, .time_s = (100 + i) / 239.76});
    if (i == 7) continue;
    point.displacement_m = i * i / 3e3;
    point.sigma_m = 1e-5 * (i + 1);
    point.readout_share = i / 300.0;
    point.ball = Circle{{400.5 + i, 300.25}, 36.125};
  }
  return track;
}

std::vector<LaunchTrack> read_back(const std::string& csv, const Rig& rig = {}) {
  const ScratchFolder folder;
  return read_launches(folder.write("launch-1.csv", csv), rig);
}

Rig rig_in(const std::string& text) {
  const ScratchFolder folder;
  return read_rig(folder.write("rig.toml", text));
}

}  // namespace

TEST_CASE("users' text stays text in a CSV") {
  CsvWriter csv({"name", "value"});
  csv.add_row({"=1+1", 0.1});
  csv.add_row({"a \"b\";\nc", std::nan("")});
  csv.add_row({"-3", CsvCell::rounded(2.0 / 3, 3)});
  CHECK(csv.text() == "name,value\n'=1+1,0.1\n\"a \"\"b\"\";\nc\",\n-3,0.667\n");
  CHECK_THROWS_AS(csv.add_row({1}), std::logic_error);
}

TEST_CASE("a launch's CSV gives the launch back") {
  const LaunchTrack track = filmed_launch();
  const std::string csv = launch_csv(track, {}, {});
  const LaunchTrack back = read_back(csv).at(0);
  CHECK(launch_csv(back, {}, {}) == csv);
  CHECK(back.source == track.source);
  CHECK(back.name == "007");
  CHECK(back.rate_source == RateSource::tag);
  CHECK(back.scale_u == track.scale_u);
  CHECK(back.release.value().frame == 101.25);
  CHECK(back.detachment.value().u_s == 3e-4);
  CHECK(back.findings.at(0).frames == track.findings[0].frames);
  CHECK(back.findings.at(1).subject == track.findings[1].subject);
  REQUIRE(back.points.size() == track.points.size());
  CHECK(!back.points[7].displacement_m);
  CHECK(back.points[19].time_s == track.points[19].time_s);
  CHECK(std::abs(back.points[19].displacement_m.value() - 361 / 3e3) < 1e-12);
  CHECK(back.points[19].ball.value().radius_px == 36.125);

  const ScratchFolder folder;
  const TableProbe probe = probe_table(folder.write("launch-1.csv", csv));
  REQUIRE(probe.tracks.size() == 1);
  CHECK(probe.tracks[0].x_min == doctest::Approx(170));
}

TEST_CASE(
    "a launch's CSV can be joined to another, saved by a spreadsheet, or given another rate") {
  LaunchTrack track = filmed_launch();
  track.source = "a";
  track.findings.clear();
  const std::string csv = launch_csv(track, {}, {});
  CHECK(read_back(csv + replaced(csv, ",007,", ",8,")).size() == 2);
  CHECK(launch_csv(read_back(replaced(replaced(csv, ",", ";"), ".", ",")).at(0), {}, {}) == csv);
  const LaunchTrack slower = read_back(csv, read_rig({}, {"camera.frame_rate_hz=119.88"})).at(0);
  CHECK(slower.points[0].time_s == doctest::Approx(100 / 119.88));
  CHECK(slower.release.value().time_s == doctest::Approx(2 * 0.4223));
  CHECK_THROWS_WITH_AS(read_back(replaced(csv, ",tag,", ",guess,")), doctest::Contains("line 2"),
                       InputError);
}

TEST_CASE("a launch's CSV keeps every kind of finding that reading and tracking make") {
  for (int kind = 0; kind < static_cast<int>(FindingKind::wrong_rate); ++kind) {
    CAPTURE(kind);
    CHECK(findings_from_text(findings_text({{static_cast<FindingKind>(kind)}})).value().size() ==
          1);
  }
}

TEST_CASE("a written rig reads back to the same rig") {
  const Rig rig =
      read_rig("examples/bench.toml",
               {"launch.start_xi_mm=171.3", "reference.tilt_rise_mm=140",
                "reference.tilt_length_mm=620", "hints.ball=[1.5,2,3]", "table.separator=\t",
                "notes.a \"b\"=one\ntwo\\", "exclude={launch=2,reason='<b>'}"});
  for (const std::string& text : {rig_toml(rig), rig_template(rig)}) {
    const Rig back = rig_in(text);
    CHECK(rig_toml(back) == rig_toml(rig));
    CHECK(back.launch.angle_rad == rig.launch.angle_rad);
    CHECK(back.body.length_m == rig.body.length_m);
    CHECK(back.reference_mu == rig.reference_mu);
    CHECK(back.notes == rig.notes);
    CHECK(back.exclusions.at(0).reason == "<b>");
  }
  CHECK(rig_in(rig_toml({})).body.nut_mass_kg == Rig{}.body.nut_mass_kg);
  const std::vector<RigValue> values = rig_values(rig);
  CHECK(std::ranges::find(values, "launch.angle_deg", &RigValue::key)->is_derived);
  CHECK(std::ranges::find(values, "body.length_mm", &RigValue::key)->u == 0.05);
}

TEST_CASE("a new rig file is the paper's rig, and each of its keys can be switched on") {
  std::string text = rig_template();
  CHECK(rig_toml(rig_in(text)) == rig_toml({}));
  for (const RigKey& key : rig_keys()) {
    const std::string start = std::string(key.leaf()) + " = ";
    REQUIRE(contains(text, "\n# " + start));
    // Each of these stands instead of another key.
    if (key.leaf() != "start_xi_mm" && key.leaf() != "mu")
      text = replaced(text, "\n# " + start, "\n" + start);
  }
  CHECK(rig_in(text).hints.frames.value().last == 1200);
}

}  // namespace slipfit::testing
