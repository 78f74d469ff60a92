// Tables of experiments that expect no particular motion: a slide, and runs of named channels.
#include "acquisition/config/rig_file.h"
#include "base/input_error.h"
#include "base/text.h"
#include "tests/acquisition/tables/table_files.h"
#include "tests/test_files.h"

namespace slipfit::testing {
namespace {

using doctest::Approx;
using doctest::Contains;

const TableRequest kSlide{.channels = {{"s", "m", {"distance"}}}, .along_a_line = true};
const TableRequest kSwing{.channels = {{"phi1", "rad", {"theta"}}, {"phi2", "rad", {}, true}}};
const TableRequest kThrow{.channels = {{"x", "m"}, {"y", "m"}}};

std::vector<Measurement> read_as(TableRequest request, const std::string& text,
                                 const std::vector<std::string>& settings = {}) {
  const Rig rig = read_rig({}, settings);
  request.options = rig.table;
  request.frame_rate_hz = rig.camera.frame_rate_hz;
  const ScratchFolder folder;
  return read_measurements(folder.write("table", text), request);
}

// At 30 frames/s, from 0.1 m up to -0.4 m in frame 15, and back past the start.
std::string pushed_up(std::string_view format, int frames = 36) {
  Readings readings;
  for (int frame = 0; frame < frames; ++frame) {
    const double t = frame / 30.0;
    readings.push_back({frame, t, 0.1 - 2 * t + 2 * t * t, 0.3 - t / 10});
  }
  return lines(format, readings);
}

double at_the_top(const Measurement& launch, std::string_view name) {
  REQUIRE(launch.channel(name) != nullptr);
  CHECK(launch.time_s.at(15) - launch.time_s[0] == Approx(0.5).epsilon(1e-3));
  CHECK(launch.frame_rate_hz == Approx(30).epsilon(1e-3));
  CHECK(launch.channel(name)->sigma == std::vector(launch.rows(), 0.0));
  CHECK(launch.readout_share == std::vector(launch.rows(), 0.0));
  return launch.channel(name)->values.at(15).value();
}

}  // namespace

TEST_CASE("a slide keeps its sign, its origin and its way back") {
  for (const std::string& table :
       {"t,s\n" + pushed_up("{t:.4f},{x:.4f}"), "time_s,s_mm\n" + pushed_up("{t:.4f},{mm:.1f}"),
        "t (ms);distance (cm)\n" + pushed_up("{ms:.0f};{cm:.2f}"),
        "t,x,y,s\n" + pushed_up("{t:.4f},{upper},{upper},{x:.4f}"),
        "30 fps\nframe,y (m)\n" + pushed_up("{frame},{x:.4f}"), pushed_up("{ms:.1f} {x:.4f}")}) {
    INFO(table.substr(0, 40));
    const std::vector<Measurement> launches = read_as(kSlide, table);
    REQUIRE(launches.size() == 1);
    CHECK(launches[0].rows() == 36);
    CHECK(at_the_top(launches[0], "s") == Approx(-0.4));
  }
}

TEST_CASE("a body that brakes is not taken for the clock") {
  const Measurement launch =
      read_as(kSlide, replaced(pushed_up("{t:.4f},{x:.4f}", 16).substr(28), "-", "")).at(0);
  CHECK(launch.channels[0].values.back().value() == Approx(0.4));
}

TEST_CASE("slides stand side by side or stacked, however far each goes") {
  const std::string rows = pushed_up("{t:.4f},{mm:.1f}");
  CHECK(read_as(kSlide, "A\nt,s_mm\n" + rows + "B\nt,s_mm\n" + rows).size() == 2);
  CHECK(read_as(kSlide, "t,s1 (mm),s2 (mm)\n" + pushed_up("{t:.4f},{mm:.1f},{cm:.1f}")).size() ==
        2);
}

TEST_CASE("two coordinates of a slide are in metres, with y up") {
  const std::string rows = pushed_up("{frame},{t:.6f},{x:.5f},{upper:.5f}");
  const Measurement launch = read_as(kSlide, "frame,t_s,x_m,y_m\n" + rows).at(0);
  CHECK(at_the_top(launch, "x1") == Approx(-0.4));
  CHECK(at_the_top(launch, "y1") == Approx(0.25));
  const std::string pixels = "frame,t_s,x_px,y_px\n" + rows;
  CHECK(at_the_top(read_as(kSlide, pixels, {"table.length_unit=2m"}).at(0), "y1") == Approx(-0.5));
  CHECK_THROWS_WITH_AS(read_as(kSlide, pixels), Contains("table.length_unit"), InputError);
}

TEST_CASE("a slide's missing units are taken only where no other would do") {
  const Measurement launch = read_as(kSlide, "t,x\n" + pushed_up("{t:.4f},{x:.4f}")).at(0);
  CHECK(finding_of(launch, FindingKind::inferred_units).subject == "time: s, length: m");
  CHECK_THROWS_WITH_AS(read_as(kSlide, "t,x\n" + pushed_up("{t:.4f},{cm:.1f}")),
                       Contains("table.length_unit"), InputError);
  const std::string whole_ms = "t,x_m\n" + pushed_up("{ms:.0f},{x:.4f}");
  CHECK_THROWS_WITH_AS(read_as(kSlide, whole_ms), Contains("table.time_unit"), InputError);
  CHECK(at_the_top(read_as(kSlide, whole_ms, {"camera.frame_rate_hz=30"}).at(0), "s") < 0);
  CHECK_THROWS_WITH_AS(read_as(kSlide, "frame,x_m\n" + pushed_up("{frame},{x:.4f}")),
                       Contains("--fps"), InputError);
}

TEST_CASE("frames, or else rows, cut a table") {
  for (TableRequest request : {kSlide, kThrow}) {
    request.frames = FrameRange{15, 30};
    const Measurement launch = read_as(request, "t,x,y\n" + pushed_up("{t:.4f},{x},{upper}")).at(0);
    CHECK(launch.rows() == 16);
    CHECK(launch.frame.front() == 15);
    CHECK(launch.channels[0].values[0].value() == Approx(-0.4));
  }
}

TEST_CASE("channels are found by their headings, or stand in order") {
  const std::string rows = pushed_up("{t:.4f},{x:.4f}");
  const Measurement degrees = read_as(kSwing, "Zeit,theta_deg\n" + rows).at(0);
  CHECK(at_the_top(degrees, "phi1") == Approx(-0.4 * kRadiansPerDegree));
  CHECK(!degrees.channels[0].unit_is_assumed);
  CHECK(read_as(kSwing, rows).at(0).channels.at(0).unit_is_assumed);
  CHECK(at_the_top(read_as(kSwing, "t,a_deg\n" + rows, {"table.position_column=a_deg"}).at(0),
                   "phi1") == Approx(-0.4 * kRadiansPerDegree));
  CHECK_THROWS_WITH_AS(read_as(kThrow, "t,x\n" + rows), Contains("no column y"), InputError);
  CHECK_THROWS_WITH_AS(read_as(kSwing, "t,theta (mm)\n" + rows), Contains("cannot be in"),
                       InputError);
  CHECK_THROWS_WITH_AS(read_as(kThrow, "t,x,y\n" + pushed_up("{t:.4f},{mm},{mm}")),
                       Contains("table.length_unit"), InputError);
}

TEST_CASE("without its channels a table gives the bodies, in lengths rather than pixels") {
  const std::string rows = pushed_up("{frame},{t:.6f},1,2,{mm},{cm}");
  const Measurement pixels = read_as(kSwing, "frame,time_s,x_px,y_px,x2_px,y2_px\n" + rows).at(0);
  CHECK(at_the_top(pixels, "y2") == Approx(40));
  CHECK(pixels.channels[3].unit == "px");
  const std::string both = "frame,time_s,x_px,y_px,x_mm,y_cm\n" + rows;
  CHECK(at_the_top(read_as(kSwing, both).at(0), "y1") == Approx(-0.4));
  CHECK(at_the_top(read_as(kThrow, both).at(0), "y") == Approx(-0.4));
}

TEST_CASE("a stated rate overrides the times, and keeps a gap between frames") {
  const Measurement launch =
      read_as(kSwing, "frame,t,theta\n0,0,1\n1,0.1,2\n2,0.2,3\n3,0.5,4\n4,0.6,5\n",
              {"camera.frame_rate_hz=100"})
          .at(0);
  CHECK(launch.time_s.back() - launch.time_s[0] == Approx(0.06));
}

}  // namespace slipfit::testing
