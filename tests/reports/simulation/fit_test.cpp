#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "acquisition/video/encoding.h"
#include "calibration/core/random.h"
#include "calibration/rigs/analyze_tracks.h"
#include "reports/simulation/fit_model.h"
#include "tests/reports/simulation/simulation_files.h"
#include "tests/test_files.h"

namespace slipfit {

ModelDefinition block_definition();

namespace {

using namespace testing;
using Words = std::vector<std::string>;
using Truth = std::map<std::string, double>;

const Words kSleighBody = {"m=0.5", "a=0.06", "b=0.05", "c=0.07", "h=0.02"};
const Words kCollidingPair = {"pivot=fixed", "l=0.4",      "r=0.03",      "beta=0.1",
                              "kd=0.7",      "phi1_0=0.9", "phi2_0=-0.4", "T=2.5"};

Words with(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::vector<Row> motion_of(const std::string& model, const Words& settings, double rate_hz) {
  return rows_of(file_of(simulate({model, settings, {}, rate_hz}), "motion.csv"));
}

MeasuredTrack noisy(const std::vector<Row>& motion, const Words& names, double sigma,
                    int seed = 1) {
  Random random(seed);
  MeasuredTrack track{.source = "track"};
  for (const std::string& name : names)
    track.channels.push_back({name, name.size() > 1 ? "rad" : "m"});
  for (const Row& row : motion) {
    track.frames.push_back(static_cast<int>(track.frames.size()));
    track.time_s.push_back(std::stod(row.at("t")));
    for (MeasuredChannel& channel : track.channels) {
      channel.values.emplace_back(std::stod(row.at(channel.name)) + sigma * random.normal());
    }
  }
  return track;
}

Analysis fit_text(const ModelFitRequest& request, const std::string& csv) {
  const ScratchFolder folder;
  return analyze_model(request, {read_model_table(request, folder.write("a.csv", csv), "a.csv")});
}

const Estimate& estimate(const Analysis& analysis, const std::string& symbol) {
  const auto found = std::ranges::find(analysis.parameters, symbol, &Estimate::symbol);
  REQUIRE(found != analysis.parameters.end());
  return *found;
}

// Within `share` of the truth, and within three of its own standard uncertainties.
void check_recovers(const Analysis& analysis, const Truth& truth, double share) {
  for (const auto& entry : truth) {
    const Estimate& found = estimate(analysis, entry.first);
    INFO(entry.first, " = ", found.value, " +- ", found.u);
    CHECK(std::abs(found.value / entry.second - 1.0) < share);
    CHECK(std::abs(found.value - entry.second) < 3.0 * found.u);
  }
}

Finding finding(const Analysis& analysis, FindingKind kind) {
  const auto found = std::ranges::find(analysis.findings, kind, &Finding::kind);
  return found == analysis.findings.end() ? Finding{.subject = "none"} : *found;
}

TEST_CASE("the sample tracks are fitted with no guess, to four standard errors") {
  for (const auto& [model, stem, settings] :
       {std::tuple{"sleigh", "sleigh", kSleighBody}, {"pendulums", "pendulum", Words{}}}) {
    const Analysis analysis =
        fit_text({model, settings}, contents_of(fmt::format("examples/{}/track.csv", model)));
    CHECK(analysis.verdict == Verdict::consistent);
    CHECK(analysis.checks.back().kind == CheckKind::forecast);
    CHECK(analysis.checks.back().outcome == CheckOutcome::passed);
    CHECK(analysis.findings.empty());
    for (const Row& row :
         rows_of(contents_of(fmt::format("tests/data/model/{}_track_truth.csv", stem)))) {
      if (row.at("fitted") == "0" || row.at("name").ends_with("0")) continue;
      INFO(row.at("name"));
      CHECK(std::abs(estimate(analysis, row.at("name")).value - std::stod(row.at("value"))) <
            4.0 * std::stod(row.at("std_error")));
    }
  }
}

TEST_CASE("wrapped degrees, rounded times, gaps and a typo give the same pendulum") {
  const MeasuredTrack track =
      noisy(motion_of("pendulums",
                      {"pivot=fixed", "l=0.3", "phi0=0", "rate0=15", "beta=0.4", "T=5"}, 120),
            {"phi1"}, 0.002);
  for (const char* heading : {"Time;Angle (deg)", "t;theta"}) {
    std::string csv = fmt::format("{}\n", heading);
    for (std::size_t row = 0; row < track.time_s.size(); ++row) {
      if (row >= 100 && row < 130) continue;
      const double degrees =
          std::remainder(*track.channels[0].values[row] / kRadiansPerDegree, 360);
      csv +=
          fmt::format("{:.3f};{}\n", 7.0 + track.time_s[row],
                      row % 50 == 7 ? "" : fmt::format("{:.2f}", degrees + (row == 300 ? 30 : 0)));
    }
    const Analysis analysis = fit_text({"pendulums"}, replaced(csv, ".", ","));
    check_recovers(analysis, {{"l", 0.3}, {"beta", 0.4}}, 0.003);
    CHECK(analysis.verdict == Verdict::consistent);
    CHECK(finding(analysis, FindingKind::outlier).frames == std::vector{270});
  }
}

TEST_CASE("a pivot's motion is found from the angles alone") {
  for (const char* pivot : {"pivot=vertical", "pivot=circular"}) {
    const auto motion = motion_of(
        "pendulums", {pivot, "l=0.5", "e=0.02", "Omega=40", "theta=2", "phi0=0.8", "T=4"}, 240);
    check_recovers(analyze_model({"pendulums", {pivot}}, {noisy(motion, {"phi1"}, 0.002)}),
                   {{"l", 0.5}, {"beta", 0.2}, {"e", 0.02}, {"Omega", 40}, {"theta", 2}}, 0.03);
  }
}

TEST_CASE("what a track cannot determine is named, and the verdict is inconclusive") {
  const auto apart =
      motion_of("pendulums", {"pivot=fixed", "r=0.01", "phi1_0=0.5", "phi2_0=0.1", "T=0.45"}, 240);
  const Analysis swings =
      analyze_model({"pendulums", {"beta=0.2"}}, {noisy(apart, {"phi1", "phi2"}, 0.001)});
  CHECK(finding(swings, FindingKind::undetermined).subject == "r, kd");
  CHECK(swings.verdict == Verdict::inconclusive);

  const auto straight = motion_of("sleigh", {"v0=1", "omega0=0"}, 240);
  const Analysis run =
      analyze_model({"sleigh", kSleighBody}, {noisy(straight, {"x", "y", "phi"}, 5e-4)});
  CHECK(contains(finding(run, FindingKind::undetermined).subject, "J"));
  CHECK(run.verdict == Verdict::inconclusive);
}

TEST_CASE("a wrong model, a wrong value and an unmeasured one are never passed in silence") {
  const auto driven = motion_of("pendulums", {"e=0.03", "Omega=7", "phi0=0.5", "T=10"}, 60);
  const Analysis swings = analyze_model({"pendulums"}, {noisy(driven, {"phi1"}, 0.002)});
  CHECK(swings.verdict == Verdict::inconsistent);
  CHECK(finding(swings, FindingKind::unexplained).subject == "phi1 (rad)");

  const std::string track = contents_of("examples/sleigh/track.csv");
  CHECK(fit_text({"sleigh", with(kSleighBody, {"k=0.3"})}, track).verdict == Verdict::inconsistent);
  const Analysis massless = fit_text({"sleigh", {"a=0.06", "b=0.05", "c=0.07", "h=0.02"}}, track);
  CHECK(finding(massless, FindingKind::assumed_values).subject == "m = 0.5 kg");
  CHECK(estimate(massless, "J").u > 0.3 * estimate(massless, "J").value);
}

TEST_CASE("a sleigh that tips is fitted up to its lift-off") {
  const Words body = with(kSleighBody, {"h=0.05"});
  auto motion = motion_of("sleigh", with(body, {"v0=2", "omega0=2"}), 1000);
  for (int k = 96; k < 100; ++k) {
    motion.push_back(motion.back());
    motion.back()["t"] = std::to_string(k / 1000.0);
  }
  const Analysis analysis = analyze_model({"sleigh", with(body, {"k=0.3", "kc=0.2"})},
                                          {noisy(motion, {"x", "y", "phi"}, 1e-4)});
  CHECK(finding(analysis, FindingKind::model_ends).subject == "lift_off_B");
  check_recovers(analysis, {{"J", 0.002}}, 0.05);
}

TEST_CASE("a chaotic track is fitted as far as it can be followed") {
  const auto motion =
      motion_of("pendulums", {"e=0.5", "Omega=6.26", "beta=0.3", "phi0=2", "T=40"}, 60);
  const Analysis analysis = analyze_model({"pendulums", {"e=0.5", "Omega=6.26", "theta=0"}},
                                          {noisy(motion, {"phi1"}, 0.002)});
  CHECK(finding(analysis, FindingKind::model_ends).subject == "chaos");
  check_recovers(analysis, {{"l", 1.0}, {"beta", 0.3}}, 0.01);
}

TEST_CASE("unusable tables and requests are refused") {
  const auto refusal = [](const ModelFitRequest& request, const std::string& csv) {
    return refusal_of([&] { return fit_text(request, csv); });
  };
  const std::string swings = contents_of("examples/pendulums/track.csv");
  CHECK(contains(refusal({"sleigh"}, swings), "no column x"));
  CHECK(contains(refusal({"pendulums", {}, {"bta"}}, swings), "Write beta"));
  CHECK(contains(refusal({"pendulums", {"balls=1"}, {"kd"}}, swings), "cannot be fitted"));
  CHECK(contains(refusal({"pendulums"}, "frame,phi\n1,0.1\n2,0.2\n"), "--fps"));
  CHECK(contains(refusal({"pendulums"}, "t,phi\n0.1,0.1\n0.2,0.2\n"), "at least 12"));
  CHECK(contains(refusal({"pendulums"}, "t,phi\n0.2,0.1\n0.1,0.2\n"), "line 3"));
}

TEST_CASE("a fourth model is simulated and fitted, and its 95 % intervals cover about 95 %") {
  const ModelDefinition block = block_definition();
  const auto motion =
      rows_of(file_of(simulate(block, {"", {"mu=0.25", "v0=1.5"}, {}, 120}), "motion.csv"));
  Settings settings(block.symbols);
  settings.apply({"g=9.81+-0"});
  int covered = 0;
  int consistent = 0;
  std::vector<MeasuredTrack> tracks;
  for (int seed = 0; seed < 200; ++seed) {
    MeasuredTrack& track = tracks.emplace_back(noisy(motion, {"x"}, 1e-3, seed));
    track.clock_u = track.scale_u = 0.0;
    const Analysis analysis = analyze_tracks(block, settings, {}, {track});
    covered += analysis.parameters[0].low95 < 0.25 && 0.25 < analysis.parameters[0].high95;
    consistent += analysis.verdict == Verdict::consistent;
  }
  CHECK(covered >= 181);  // Binomial(200, 0.95): mean 190, standard deviation 3.1.
  CHECK(covered <= 198);
  CHECK(consistent >= 190);

  // Pooling shrinks the noise, but not what all runs share: here 0.1 % of g.
  const Analysis pooled = analyze_tracks(block, Settings(block.symbols), {}, tracks);
  check_recovers(pooled, {{"mu", 0.25}}, 0.001);
  CHECK(pooled.budget[0].input == "g");
  CHECK(pooled.budget[0].contribution / 0.25 == doctest::Approx(-0.01 / 9.81).epsilon(1e-5));
}

// Draws discs at the places that `places` gives for each row, and tracks them in the video.
ModelInput filmed(const std::vector<Row>& motion, int rate_hz, double radius_px,
                  const std::function<std::vector<Pixel>(const Row&)>& places) {
  constexpr int kFine = 4;  // Drawn finer and shrunk, for edges that lie between pixels.
  const ScratchFolder folder;
  VideoWriter writer(folder / "clip.mp4", 320, 240, rate_hz);
  for (const Row& row : motion) {
    cv::Mat picture(240 * kFine, 320 * kFine, CV_8UC3, cv::Scalar(200, 205, 195));
    int ball = 0;
    for (const Pixel& place : places(row)) {
      const auto fine = [](double px) { return cvRound(16 * (kFine * (px + 0.5) - 0.5)); };
      cv::circle(picture, {fine(place.x), fine(place.y)}, cvRound(16 * kFine * radius_px),
                 ball++ == 0 ? cv::Scalar(170, 40, 30) : cv::Scalar(30, 50, 150), cv::FILLED,
                 cv::LINE_8, 4);
    }
    cv::Mat frame;
    cv::resize(picture, frame, {320, 240}, 0, 0, cv::INTER_AREA);
    writer.add(frame);
  }
  writer.finish();
  const auto video = open_video(folder / "clip.mp4");
  std::vector<Circle> starts;
  for (const Pixel& place : places(motion[0]))
    starts.push_back({{place.x + 1, place.y - 1}, radius_px});
  const FrameRange all{0, static_cast<int>(motion.size()) - 1};
  return model_input_of(track_balls(*video, starts, all), video->info(), rate_hz, "clip.mp4");
}

TEST_CASE("pendulums are fitted from a drawn clip, with the camera two degrees off level") {
  const auto places = [](const Row& row) {
    std::vector<Pixel> balls;
    for (const char* name : {"phi1", "phi2"}) {
      const double phi = std::stod(row.at(name)) + 2.0 * kRadiansPerDegree;
      balls.push_back({150.3 + 180 * std::sin(phi), 20.6 + 180 * std::cos(phi)});
    }
    return balls;
  };
  const Analysis analysis = analyze_model(
      {"pendulums"}, {filmed(motion_of("pendulums", kCollidingPair, 60), 60, 13.5, places)});
  check_recovers(analysis, {{"l", 0.4}, {"r", 0.03}, {"beta", 0.1}, {"kd", 0.7}}, 0.03);
  CHECK(analysis.verdict == Verdict::consistent);
  Finding pivot = finding(analysis, FindingKind::pivot_found);
  CHECK(std::hypot(pivot.figures["x_px"] - 150.3, pivot.figures["y_px"] - 20.6) < 0.5);
}

TEST_CASE("a sleigh is fitted from two markers in a drawn clip, and from their tables") {
  const auto places = [](const Row& row) {
    const double phi = std::stod(row.at("phi"));
    std::vector<Pixel> markers;
    for (const double ahead_m : {-0.01, -0.11}) {
      markers.push_back({80 + 450 * (std::stod(row.at("x")) + ahead_m * std::cos(phi)),
                         150 - 450 * (std::stod(row.at("y")) + ahead_m * std::sin(phi))});
    }
    return markers;
  };
  const auto motion = motion_of("sleigh", {"v0=1.3", "omega0=4"}, 240);
  const Truth truth{{"k", 0.3}, {"kc", 0.2}, {"J", 0.002}};
  const Words settings = with(kSleighBody, {"marker_ahead=-10mm"});
  const Analysis analysis = analyze_model({"sleigh", with(settings, {"marker_distance=0.1"})},
                                          {filmed(motion, 240, 7.0, places)});
  check_recovers(analysis, truth, 0.03);
  CHECK(analysis.verdict == Verdict::consistent);

  const ModelFitRequest request{"sleigh", with(settings, {"scale=2.22222mm/px"})};
  const ScratchFolder folder;
  std::vector<ModelInput> tables;
  for (const int marker : {0, 1}) {
    std::string csv = "frame,time_s,x_px,y_px,sigma_px\n";
    for (std::size_t frame = 0; frame < motion.size(); ++frame) {
      const Pixel place = places(motion[frame])[marker];
      csv +=
          fmt::format("{},{},{:.1f},{:.1f},0.03\n", frame, motion[frame].at("t"), place.x, place.y);
    }
    tables.push_back(read_model_table(request, folder.write("marker.csv", csv), "marker.csv"));
  }
  check_recovers(analyze_model(request, tables), truth, 0.01);
  CHECK(contains(refusal_of([&] { return analyze_model({"sleigh"}, tables); }), "scale"));
}

}  // namespace
}  // namespace slipfit
