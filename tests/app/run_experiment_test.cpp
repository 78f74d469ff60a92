// The sleigh and the pendulums, from clips that are drawn from known motion.
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <opencv2/imgproc.hpp>

#include "acquisition/video/encoding.h"
#include "slipfit/slipfit.h"
#include "tests/experiments/models/models.h"
#include "tests/test_files.h"

namespace slipfit {
namespace {

using namespace testing;
using DiscPlaces = std::function<std::vector<Pixel>(double time_s, const MotionSample&)>;

// Draws discs where `places` puts them, and points at them as roughly as a user would.
AnalyzeOptions draw_discs(const ScratchFolder& folder, const std::string& model,
                          const Words& settings, int rate_hz, double radius_px,
                          const DiscPlaces& places) {
  constexpr int kFine = 4;  // Drawn finer and shrunk, for edges that lie between pixels.
  const cv::Scalar colours[] = {{170, 40, 30}, {30, 50, 150}};
  const Simulated motion = run_of(model, settings).motion;
  VideoWriter writer(folder / "clip.mp4", 320, 240, rate_hz);
  for (double frame = 0; frame / rate_hz <= motion.end_s; ++frame) {
    cv::Mat picture(240 * kFine, 320 * kFine, CV_8UC3, cv::Scalar(200, 205, 195));
    const cv::Scalar* colour = colours;
    for (const Pixel& place : places(frame / rate_hz, motion.sample(frame / rate_hz))) {
      const auto fine = [](double px) { return cvRound(16 * (kFine * (px + 0.5) - 0.5)); };
      cv::circle(picture, {fine(place.x), fine(place.y)}, cvRound(16 * kFine * radius_px),
                 *colour++, cv::FILLED, cv::LINE_8, 4);
    }
    cv::resize(picture, picture, {320, 240}, 0, 0, cv::INTER_AREA);
    writer.add(picture);
  }
  writer.finish();
  AnalyzeOptions options{
      .inputs = {folder / "clip.mp4"}, .rig = {.frame_rate_hz = rate_hz}, .model = model};
  for (const Pixel& place : places(0.0, motion.sample(0.0))) {
    options.balls.push_back({place.x + 1, place.y - 1, radius_px});
  }
  return options;
}

// Within 3 % of the truth, and within three of its own standard uncertainties.
void check_model_result(const Result& result, const Truth& truth) {
  CHECK(result.verdict == "consistent");
  for (const auto& entry : truth) {
    const auto found =
        std::ranges::find(result.parameters, entry.first, &Result::Parameter::symbol);
    REQUIRE(found != result.parameters.end());
    INFO(entry.first, " = ", found->value, " +- ", found->u);
    CHECK(std::abs(found->value / entry.second - 1.0) < 0.03);
    CHECK(std::abs(found->value - entry.second) < 3.0 * found->u);
  }
}

TEST_CASE("colliding pendulums are fitted from a clip, with the camera off level and square") {
  const ScratchFolder folder;
  const auto places = [](double /*time_s*/, const MotionSample& sample) {
    std::vector<Pixel> balls;
    for (const int ball : {0, 1}) {
      const double phi = sample.values[ball] + 2.0 * kRadiansPerDegree;
      balls.push_back({150.3 + 180 * std::cos(0.1) * std::sin(phi), 20.6 + 180 * std::cos(phi)});
    }
    return balls;
  };
  const Words pair = {"pivot=fixed", "l=0.4",      "r=0.03",      "beta=0.1",
                      "kd=0.7",      "phi1_0=0.9", "phi2_0=-0.4", "T=2.5"};
  const Result result = analyze(draw_discs(folder, "pendulums", pair, 60, 13.5, places));
  check_model_result(result, {{"l", 0.4}, {"r", 0.03}, {"beta", 0.1}, {"kd", 0.7}});
  CHECK(result.text.find("pixel 150, 2") != std::string::npos);  // The pivot.
}

TEST_CASE("a pendulum on a vibrating pivot is fitted from a clip that shows the pivot") {
  const ScratchFolder folder;
  const auto places = [](double time_s, const MotionSample& sample) {
    const Pixel pivot{160.0, 30.0 - 12.0 * std::sin(25.0 * time_s + 1.0)};
    const double phi = sample.values[0];
    return std::vector<Pixel>{{pivot.x + 180 * std::sin(phi), pivot.y + 180 * std::cos(phi)},
                              pivot};
  };
  const Words driven = {"l=0.3", "e=0.02", "Omega=25", "theta=1", "beta=0.4", "phi0=0.7", "T=2"};
  AnalyzeOptions options = draw_discs(folder, "pendulums", driven, 60, 9.0, places);
  options.rig.settings = {"pivot=vertical"};
  check_model_result(analyze(options), {{"l", 0.3}, {"beta", 0.4}, {"e", 0.02}, {"Omega", 25}});
}

TEST_CASE("a sleigh is fitted from two markers in a clip, and from the tables of `track`") {
  const ScratchFolder folder;
  const auto places = [](double /*time_s*/, const MotionSample& sample) {
    const std::vector<double>& pose = sample.values;
    std::vector<Pixel> markers;
    for (const double ahead_m : {-0.01, -0.11}) {
      markers.push_back({80 + 450 * (pose[0] + ahead_m * std::cos(pose[2])),
                         150 - 450 * (pose[1] + ahead_m * std::sin(pose[2]))});
    }
    return markers;
  };
  const Truth truth{{"k", 0.3}, {"kc", 0.2}, {"J", 0.002}};
  const Words body = {"m=0.5", "a=0.06", "b=0.05", "c=0.07", "h=0.02", "marker_ahead=-10mm"};
  AnalyzeOptions options = draw_discs(folder, "sleigh", {"v0=1.3", "omega0=4"}, 240, 7.0, places);
  options.rig.settings = with(body, {"marker_distance=0.1"});
  check_model_result(analyze(options), truth);

  track({.video = options.inputs[0], .balls = options.balls, .output_file = folder / "both.csv"});
  AnalyzeOptions tables{.inputs = {folder / "both.csv"}, .model = "sleigh"};
  CHECK_THROWS_AS(analyze(tables), Error);  // It has no scale.
  tables.rig.settings = with(body, {"scale=2.22222mm/px"});
  check_model_result(analyze(tables), truth);

  tables.inputs.clear();
  for (const BallInPicture& marker : options.balls) {
    tables.inputs.push_back(folder / fmt::format("marker{}.csv", tables.inputs.size()));
    track({.video = options.inputs[0], .balls = {marker}, .output_file = tables.inputs.back()});
  }
  check_model_result(analyze(tables), truth);
}

TEST_CASE("a table is cut to the frames asked for, and a track too short costs only itself") {
  const ScratchFolder folder;
  AnalyzeOptions options{.inputs = {"examples/pendulums/track.csv"}, .model = "pendulums"};
  const double whole_u = analyze(options).parameters.at(1).u;
  options.inputs.push_back(folder.write("short.csv", "t,phi\n0.1,0.1\n0.2,0.2\n"));
  options.last_frame = 240;
  const Result result = analyze(options);
  CHECK(result.parameters.at(1).u > 2.0 * whole_u);
  REQUIRE(result.failed_inputs.size() == 1);
  CHECK(result.failed_inputs[0].message.starts_with("short.csv: it has 2 values"));
}

}  // namespace
}  // namespace slipfit
