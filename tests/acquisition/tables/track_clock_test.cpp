// A table's time base, which is the commonest way to a wrong result.
#include <cmath>

#include "acquisition/tables/frame_grid.h"
#include "tests/acquisition/tables/table_files.h"

namespace slipfit::testing {
namespace {

std::string with_times(const Readings& readings, double (*time_of)(const Reading&)) {
  std::string table = "time,x\n";
  for (const Reading& r : readings) table += fmt::format("{:.10g},{:.5f}\n", time_of(r), r.x);
  return table;
}

}  // namespace

TEST_CASE("rounded times go back on their grid") {
  const Measurement launch = check_table("t,x\n" + lines("{t:.3f},{x:.5f}"));
  CHECK(launch.frame_rate_hz == 240);
  CHECK(launch.rate_source == RateSource::table_times);
  CHECK(finding_of(launch, FindingKind::regridded_times).figures.at("largest_shift_s") <= 0.000501);
  check_table("t,x\n" + lines("{t:.2f},{x:.5f}"));
  // QuickTime's clock, and a column that was computed from rounded numbers.
  check_table(
      with_times(launch_readings(), [](const Reading& r) { return std::round(r.t * 600) / 600; }));
  const std::string twice =
      with_times(launch_readings(), [](const Reading& r) { return std::round(r.t * 7e4) / 7e4; });
  CHECK(check_table(twice).frame_rate_hz == 240);
  CHECK(check_table("t,x\n" + lines("{t:.6f},{x:.5f}", launch_readings(240 / 1.001)), {},
                    launch_readings(240 / 1.001))
            .frame_rate_hz == doctest::Approx(239.76).epsilon(1e-5));
}

TEST_CASE("times that were not rounded are left as they are") {
  const FrameGrid grid = find_grid({0, 0.03, 0.06, 0.09, 0.15, 0.18}, 0.01, std::nullopt).value();
  CHECK(grid.rate_hz == doctest::Approx(100.0 / 3));
  CHECK(grid.index == std::vector<double>{0, 1, 2, 3, 5, 6});
  Readings readings = launch_readings(100);
  readings.erase(readings.begin() + 20);
  check_table("t,x\n" + lines("{t:.2f},{x:.5f}", readings), {"camera.frame_rate_hz=100"}, readings);
}

TEST_CASE("a stated rate turns slow motion into real time, with any step size") {
  const std::vector<std::string> rate = {"camera.frame_rate_hz=240"};
  for (const int stride : {1, 2, 3, 8}) {
    const Readings readings = launch_readings(240, stride);
    check_table(with_times(readings, [](const Reading& r) { return r.t; }), rate, readings);
    check_table(with_times(readings, [](const Reading& r) { return r.frame / 29.97; }), rate,
                readings);
    check_table(with_times(readings, [](const Reading& r) { return r.frame / 25.0; }), rate,
                readings);
  }
}

TEST_CASE("uneven times stay uneven, in slow motion too") {
  const auto uneven = [](const Reading& r) {
    return (r.frame + 0.45 * std::sin(r.frame * r.frame)) / 30;
  };
  const std::string table = with_times(launch_readings(), uneven);
  CHECK(launches_of(table).at(0).time_s.at(80) == doctest::Approx(uneven({.frame = 80})));
  CHECK(launches_of(table, {"camera.frame_rate_hz=240"}).at(0).time_s.at(80) ==
        doctest::Approx(80.0 / 240).epsilon(0.03));
}

TEST_CASE("a video stream's ticks do not pass for frames or microseconds") {
  for (const std::string& table :
       {with_times(launch_readings(), [](const Reading& r) { return r.frame * 64.0; }),
        with_times(launch_readings(), [](const Reading& r) { return r.frame * 375.0; })}) {
    CHECK(refusal_of(table).c_str() == doctest::Contains("table.time_unit"));
    check_table(table, {"camera.frame_rate_hz=240"});
  }
  check_table(
      with_times(launch_readings(), [](const Reading& r) { return std::round(r.t * 1e6); }));
}

TEST_CASE("frames take their rate from the user, then from the table") {
  const Readings readings = launch_readings(120);
  const std::string rows = lines("{frame},{mm:.1f}", readings);
  CHECK(check_table("Filmed at 120 fps\nframe,x\n" + rows, {}, readings).rate_source ==
        RateSource::tag);
  check_table("frame,x,fps\n" + lines("{frame},{mm:.1f},120", readings), {}, readings);
  CHECK(
      check_table("30 fps\nframe,x\n" + rows, {"camera.frame_rate_hz=120"}, readings).rate_source ==
      RateSource::user);
}

}  // namespace slipfit::testing
