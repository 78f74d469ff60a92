// A launch's own table gives the launch back, whichever the experiment.
#include "reports/tables/launch_csv.h"

#include <doctest/doctest.h>

#include "acquisition/config/rig_file.h"
#include "acquisition/tables/launch_columns.h"
#include "acquisition/tables/probe_table.h"
#include "acquisition/tables/read_table.h"
#include "base/enum_names.h"
#include "base/input_error.h"
#include "base/text.h"
#include "tests/acquisition/tables/ladder_request.h"
#include "tests/test_files.h"

namespace slipfit::testing {
namespace {

Measurement filmed_launch(std::vector<MeasuredChannel> channels = {{"xi", "m"}}) {
  Measurement launch{
      .source = "=a,\"b\".mp4",
      .name = "007",
      .frame_rate_hz = 239.76,
      .rate_source = RateSource::tag,
      .channels = std::move(channels),
      .bodies = {{}},
      .events = {{"release", 101.25, 0.4223, 2e-4, 0.0}, {"detachment", 115.5, 0.4817, 3e-4, 0.1}},
      .errors = {0.002, 0.25, 0.03, 0.01, 0.004},
      .findings = {{.kind = FindingKind::timestamp_gap,
                    .figures = {{"missing_frames", 3}},
                    .frames = {104, 109}},
                   {.kind = FindingKind::launch_lost, .subject = "50 %; a=b"}}};
  for (int i = 0; i < 20; ++i) {
    const auto seen = [&](auto value) { return i == 7 ? std::nullopt : std::optional(value); };
    launch.frame.push_back(100 + i);
    launch.time_s.push_back((100 + i) / 239.76);
    launch.readout_share.push_back(i / 300.0);
    launch.bodies[0].push_back(seen(Target::of({{400.5 + i, 300.25}, 36.125})));
    for (MeasuredChannel& channel : launch.channels) {
      channel.values.push_back(seen(i * i / 3e3));
      channel.sigma.push_back(1e-5 * (i + 1));
    }
  }
  return launch;
}

std::vector<Measurement> read_back(const std::string& csv,
                                   const TableRequest& request = ladder_table_request({})) {
  const ScratchFolder folder;
  return read_measurements(folder.write("launch-1.csv", csv), request);
}

}  // namespace

TEST_CASE("a launch's CSV gives the launch back") {
  const Measurement launch = filmed_launch();
  const LaunchResult result{.channels = {{.name = "xi", .origin = 0.17}}};
  const std::string csv = launch_csv(launch, result);
  CHECK(csv.starts_with(
      "frame,time_s,xi_mm,model_xi_mm,residual_mm,sigma_mm,set_aside,xi_origin_mm,source_time_s,"
      "readout_share,x_px,y_px,radius_px,source,launch,"));
  const Measurement back = read_back(csv).at(0);
  CHECK(launch_csv(back, result) == csv);
  CHECK(back.source == launch.source);
  CHECK(back.name == "007");
  CHECK(back.rate_source == RateSource::tag);
  CHECK(back.errors.scale_discrepancy == 0.03);
  CHECK(back.events.at(0).frame == 101.25);
  CHECK(back.events.at(1).name == kDetachment);
  CHECK(back.findings.at(0).frames == launch.findings[0].frames);
  CHECK(back.findings.at(1).subject == launch.findings[1].subject);
  CHECK(back.time_s == launch.time_s);
  CHECK(!back.channels.at(0).values.at(7));
  CHECK(std::abs(back.channels[0].values.at(19).value() - 361 / 3e3) < 1e-12);
  CHECK(back.bodies.at(0).at(19).value().radius_px() == 36.125);

  const ScratchFolder folder;
  const TableProbe probe = probe_table(folder.write("launch-1.csv", csv));
  REQUIRE(probe.tracks.size() == 1);
  CHECK(probe.tracks[0].x_min == doctest::Approx(170));
}

TEST_CASE("a launch's CSV holds any channels, bodies and events") {
  Measurement launch = filmed_launch(
      {{"x", "m"}, {.name = "phi", .unit = "rad", .resolution = 0.1, .unit_is_assumed = true}});
  launch.bodies.emplace_back(20, Target{{1.0, 2.0}, 30.0, 10.0});
  launch.events = {{"impact", 110.5, 0.46, 1e-3, 0.2}};
  const std::string csv = launch_csv(launch, {});
  for (const char* heading :
       {",t (s),", ",x (m),", ",sigma_x (m),", ",model_phi (rad),", ",set_aside_phi,"})
    CHECK(contains(csv, heading));
  const Measurement back = read_back(csv, {.channels = {{"x", "m"}, {"phi", "rad"}}}).at(0);
  CHECK(launch_csv(back, {}) == csv);
  CHECK(back.channels.at(1).unit_is_assumed);
  CHECK(back.channels[1].resolution == 0.1);
  CHECK(back.bodies.at(1).at(3).value().height_px == 10.0);
  CHECK(back.events.at(0).name == "impact");
  CHECK_THROWS_WITH_AS(read_back(csv), doctest::Contains("--model"), InputError);

  const std::string slide = launch_csv(filmed_launch({{"s", "m"}}), {});
  CHECK(slide.starts_with("frame,time_s,s_mm,model_s_mm,"));
  CHECK(launch_csv(read_back(slide, {.channels = {{"s", "m"}}, .along_a_line = true}).at(0), {}) ==
        slide);
}

TEST_CASE(
    "a launch's CSV can be joined to another, saved by a spreadsheet, or given another rate") {
  Measurement launch = filmed_launch();
  launch.source = "a";
  launch.findings.clear();
  const std::string csv = launch_csv(launch, {});
  CHECK(read_back(csv + replaced(csv, ",007,", ",8,")).size() == 2);
  CHECK(launch_csv(read_back(replaced(replaced(csv, ",", ";"), ".", ",")).at(0), {}) == csv);
  const Measurement slower =
      read_back(csv, ladder_table_request(read_rig({}, {"camera.frame_rate_hz=119.88"}))).at(0);
  CHECK(slower.time_s[0] == doctest::Approx(100 / 119.88));
  CHECK(slower.events.at(0).time_s == doctest::Approx(2 * 0.4223));
  CHECK_THROWS_WITH_AS(read_back(replaced(csv, ",tag,", ",guess,")), doctest::Contains("line 2"),
                       InputError);
}

TEST_CASE("a table of format 1 gets the instrument's errors from its findings") {
  const auto errors_of = [](const std::string& findings, bool is_format_1 = true) {
    Measurement launch = filmed_launch();
    launch.findings = findings_from_text(findings).value();
    launch.errors = {};
    std::string csv = launch_csv(launch, {});
    if (is_format_1) csv = replaced(csv, "bend_u_per_m,scale_discrepancy", "a,b");
    return read_back(csv).at(0).errors;
  };
  CHECK(errors_of("scale_from_marks").bend_u_per_m == 0.25);
  CHECK(errors_of("scale_from_marks", false).bend_u_per_m == 0.0);
  CHECK(errors_of("no_led").bend_u_per_m == 0.0);
  CHECK(errors_of("travel_mismatch expected_mm=160 measured_mm=144").scale_discrepancy ==
        doctest::Approx(0.1));
  CHECK(errors_of("travel_mismatch expected_mm=160 measured_mm=161").scale_discrepancy == 0.02);
  CHECK(errors_of("cues_disagree disagreement=-0.05").scale_discrepancy == 0.05);
  CHECK(errors_of("cues_disagree disagreement=0.01").scale_discrepancy == 0.0);
}

TEST_CASE("a launch's CSV keeps every kind of finding, and the released ones keep their names") {
  for (std::size_t i = 0; !kEnumNames<FindingKind>[i].empty(); ++i) {
    const auto kind = static_cast<FindingKind>(i);
    CHECK(findings_from_text(findings_text({{kind}})).value().at(0).kind == kind);
  }
  CHECK(findings_from_text(
      "assumed_rig; assumed_rate; inferred_units; chosen_track; regridded_times; filtered_input; "
      "damaged_file; timestamp_gap; repeated_frames; interlaced_video; no_led; one_led; "
      "false_start; launch_lost; no_ruler_offset; scale_from_marks; camera_moved; ball_hidden; "
      "cues_disagree; travel_mismatch; ruler_offset_mismatch"));
  CHECK(!findings_from_text("no_such_kind"));
  for (const char* name : {"user", "tag", "sidecar", "timestamps", "table_times", "assumed"})
    CHECK(rate_source_named(name));
}

}  // namespace slipfit::testing
