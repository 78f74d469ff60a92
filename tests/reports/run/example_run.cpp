#include "tests/reports/run/example_run.h"

#include <cmath>
#include <random>
#include <stdexcept>

namespace slipfit::testing {
namespace {

constexpr double kDurationS = 0.6;
constexpr double kDetachmentS = 0.52;

double xi_m(double time_s) { return 0.17 + 0.5 * time_s * time_s; }

std::vector<Curve> example_curves() {
  std::vector<Curve> curves{{"xi", "m"}, {"N1", "N"}, {"N2", "N"}};
  for (int i = 0; i <= 200; ++i) {
    const double time_s = kDurationS * i / 200;
    for (Curve& curve : curves) curve.time_s.push_back(time_s);
    curves[0].value.push_back(xi_m(time_s));
    curves[0].band95.push_back(0.004 * time_s);
    curves[1].value.push_back(1.0 - time_s * time_s);
    curves[2].value.push_back(std::max(0.0, 0.3 - 0.3 * std::pow(time_s / kDetachmentS, 6)));
  }
  return curves;
}

LaunchEvidence example_evidence(const ExampleOptions& options) {
  LaunchEvidence evidence{1280, 720, {100, {0, 0, 1280, 720}}};
  evidence.overview.jpeg.assign(options.overview_bytes, 0);
  for (int frame = 0; frame < options.points; frame += 1 + options.points / 30) {
    evidence.close_ups.push_back({frame, {0, 0, 128, 128}, std::vector<std::uint8_t>(4000)});
  }
  evidence.release_led = LedTrace{{{50, 50}, 8}, 0, {1, 1, 0.4, 0, 0}};
  evidence.ruler = {{{{100, 500}, 0.0}, {{140, 500}, 0.01}}, 4.0, 0.05};
  return evidence;
}

void add_launch(Run& run, const ExampleOptions& options, std::mt19937& random) {
  std::normal_distribution<double> normal;
  const std::size_t index = run.records.size();
  const double mu = 0.2318 + 0.0004 * normal(random);
  LaunchResult launch{.source = options.source,
                      .name = std::to_string(index + 1),
                      .parameters = {{"mu", "", mu, 0.0021, mu - 0.0041, mu + 0.0041}},
                      .u_own = 0.0004,
                      .verdict = Verdict::consistent,
                      .channels = {{.name = "xi", .unit = "m", .rms = 4e-5}},
                      .curves = example_curves(),
                      .events = {{"detachment", kDetachmentS}, {"landing", kDurationS}},
                      .measured_detachment_s = kDetachmentS + 0.001,
                      .suspects = {{"plain", 140, 145, {}}, {"push", 139, 149, {}}}};
  LaunchRecord record{{.source = launch.source,
                       .name = launch.name,
                       .frame_rate_hz = 240,
                       .rate_source = RateSource::timestamps}};
  Measurement& measurement = record.measurement;
  measurement.channels = {{"s", "m"}};
  measurement.bodies.resize(1);
  Channel& xi = launch.channels.front();
  for (int frame = 0; frame < options.points; ++frame) {
    const double time_s = kDurationS * frame / options.points;
    launch.time_s.push_back(time_s);
    xi.model.emplace_back(xi_m(time_s));
    xi.measured.emplace_back(xi_m(time_s) + xi.rms * normal(random));
    xi.sigma.push_back(xi.rms);
    xi.set_aside.push_back(false);
    measurement.frame.push_back(frame);
    measurement.time_s.push_back(time_s);
    measurement.readout_share.push_back(0.0);
    measurement.channels[0].values.emplace_back(*xi.measured.back() - xi_m(0));
    measurement.channels[0].sigma.push_back(xi.rms);
    measurement.bodies[0].emplace_back(Target::of({{4000 * xi_m(time_s) - 500, 400}, 40}));
  }
  if (options.video) {
    measurement.events = {{"release", 2.25, 0.0, 1e-4}, {"detachment", 127.5, kDetachmentS, 1e-4}};
    record.evidence = example_evidence(options);
    run.analysis.checks.push_back({CheckKind::detachment_time, index, CheckOutcome::passed, "s",
                                   kDetachmentS + 0.001, kDetachmentS, 0.0014, 0.0042});
  }
  run.analysis.checks.push_back(
      {CheckKind::residual_pattern, index, CheckOutcome::passed, "m", 4e-5, 4e-5, 1e-5, 1.2e-4});
  run.analysis.launches.push_back(std::move(launch));
  run.records.push_back(std::move(record));
}

}  // namespace

Run example_run(const ExampleOptions& options) {
  Run run;
  run.analysis = {.model = "ladder",
                  .law = "coulomb",
                  .parameters = {{"mu", "", 0.23184, 0.00213, 0.22767, 0.23601}},
                  .verdict = Verdict::consistent,
                  .budget = {{"launch.angle", "rad", 30 * kRadiansPerDegree,
                              0.2 * kRadiansPerDegree, 0.001905, 0.8, true, true},
                             {"tracking", "", {}, {}, 0.000953, 0.2, false, false}},
                  .degrees_of_freedom = 40,
                  .vocabulary = {.title = "Ladder",
                                 .body = "ball",
                                 .time_origin = "release",
                                 .meanings = {{"N2", "wall reaction"}},
                                 .detachment_curve = "N2",
                                 .listed_keys = {"launch.angle_deg"}}};
  std::mt19937 random(1);
  for (int i = 0; i < options.launches; ++i) add_launch(run, options, random);
  run.provenance = {
      "1.0.0", "slipfit analyze " + options.source, {{options.source, std::string(64, 'a')}}};
  return run;
}

const std::string& file_named(const std::vector<OutputFile>& files, std::string_view name) {
  for (const OutputFile& file : files) {
    if (file.name == name) return file.bytes;
  }
  throw std::out_of_range("no file " + std::string(name));
}

}  // namespace slipfit::testing
