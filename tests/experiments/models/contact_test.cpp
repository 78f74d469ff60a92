// The ladder on compliant contacts. Its reference cases are in sweep_test.cpp.
#include <boost/math/quadrature/gauss.hpp>
#include <cmath>

#include "experiments/contact/contact_parameters.h"
#include "tests/experiments/models/models.h"

namespace slipfit::contact {
namespace {

using namespace testing;

double output_of(std::string_view model, const Words& settings, const std::string& name) {
  return std::get<double>(run_of(model, settings).motion.outputs.at(name));
}

double column_of(const ModelRun& run, std::string_view name, double time_s) {
  const auto& columns = find_experiment("contact").columns;
  const auto place = std::ranges::find(columns, name, &Quantity::name) - columns.begin();
  return run.motion.sample(time_s).values.at(static_cast<std::size_t>(place));
}

TEST_CASE("stiffer contacts approach the rigid ladder at the rates of the theory") {
  constexpr double kExponent = 2.2;
  for (const Words& friction : {Words{"mu=0"}, Words{"mu=0", "phi0=45deg"}}) {
    const Words common = with(friction, {"t_probe=0.05"});
    // By how many decades the error falls for each decade of k.
    const auto order = [&](const std::string& name) {
      const auto error = [&](const std::string& k) {
        return output_of("contact", with(common, {"start=preloaded", k}), name) -
               output_of("ladder", common, name);
      };
      CHECK(std::abs(error("k=4e14")) < (name == "xi_probe" ? 1e-6 : 1e-3));
      return std::log10(error("k=4e12") / error("k=4e14")) / 2.0;
    };
    CHECK(std::abs(order("xi_probe") - 1.0 / kExponent) < 0.01);
    CHECK(std::abs(order("t_detach") - 1.0 / (3.0 * kExponent - 1.0)) < 0.01);
  }
}

TEST_CASE("an unloaded start rings with no friction, and a preloaded one does not") {
  const auto ripple = [](const std::string& start) {
    const ModelRun run = run_of("contact", {"mu=0", start});
    double most = 0.0;
    for (int k = 10; k < 300; ++k) {
      const double t = k * 1e-4;
      most = std::max(most, std::abs(column_of(run, "N1", t) / column_of(run, "N1_rigid", t) - 1));
      CHECK(std::abs(column_of(run, "lead", t)) < 1e-5);
    }
    return most;
  };
  CHECK(ripple("start=touching") > 1.0);
  CHECK(ripple("start=preloaded") < 1e-3);
}

double spring_force_n(const NormalLaw& law, double p_m) { return law.force_n(p_m, 0.0); }

// Kinetic, gravitational and elastic, from the motion of the centre of mass.
double stored_energy_j(const CompliantLadder& system, const CompliantLadder::State& s) {
  const auto [phi, p1, p2, w, p1_rate, p2_rate, b1, b2] = s;
  const auto [mass, d1, inertia] = system.mass;
  const double vx = (system.body.length_m - d1) * std::cos(phi) * w - p2_rate;
  const double vy = -d1 * std::sin(phi) * w - p1_rate;
  return (mass * (vx * vx + vy * vy) + inertia * w * w) / 2.0 +
         mass * system.gravity_m_s2 * (d1 * std::cos(phi) - p1) +
         (spring_force_n(system.normal[0], p1) * p1 + spring_force_n(system.normal[1], p2) * p2) /
             (system.normal[0].exponent + 1.0);
}

double lost_power_w(const CompliantLadder& system, const CompliantLadder::State& s) {
  const auto [phi, p1, p2, w, p1_rate, p2_rate, b1, b2] = s;
  const auto f = system.forces(s);
  const LadderBody<double>& body = system.body;
  return (f.n1 - spring_force_n(system.normal[0], p1)) * p1_rate +
         (f.n2 - spring_force_n(system.normal[1], p2)) * p2_rate -
         f.t1 * ((body.length_m * std::cos(phi) + body.lower_radius_m) * w - p2_rate) +
         f.t2 * ((body.length_m * std::sin(phi) + body.upper_radius_m) * w + p1_rate);
}

TEST_CASE("the energy that compliant contacts lose is the work of their damping and friction") {
  const Experiment& model = find_experiment("contact");
  for (const char* normal : {"normal=impact", "normal=hertz"}) {
    for (const char* law : {"law=step", "law=bengisu_akay", "law=dahl", "law=lugre"}) {
      INFO(std::string(normal), " ", std::string(law));
      const CompliantLadder system = system_of(model.completed(model.settings(
          {normal, law, "phi0=45deg", "mu=0.1", "mu_static=0.15", "r1=14mm", "sigma0=2e4"})));
      const auto path =
          integrate(system, CompliantLadder::Mode::wall, system.touching(), {.until_s = 0.1});
      REQUIRE(path.ending == Ending::time_limit);
      double lost_j = 0.0;
      for (std::size_t i = 0; i < path.pieces.size(); ++i) {
        lost_j += boost::math::quadrature::gauss<double, 7>::integrate(
            [&](double t) { return lost_power_w(system, path.at(t)); }, path.pieces[i].start_s,
            i + 1 < path.pieces.size() ? path.pieces[i + 1].start_s : path.end_s);
      }
      const double fall_j =
          stored_energy_j(system, system.touching()) - stored_energy_j(system, path.end_state);
      CHECK(lost_j > 1e-4);
      CHECK(std::abs(fall_j - lost_j) < 1e-9);
    }
  }
}

TEST_CASE("contacts that cannot be integrated are refused, with the limit") {
  const std::pair<Words, std::string> cases[] = {
      {{"law=lugre", "sigma0=1e7"}, "to 1e+06 1/m"},
      {{"v_s=1e-6"}, "from 0.0001"},
      {{"k=1e28"}, "the limit is 100000 Hz"},
      {{"normal=hertz", "E_ball=1e19", "E_groove=1e19"}, "Lower E_ball and E_groove"},
      {{"c_max=1e9", "p_max=1e-9"}, "limit of 500000 steps"},
      {{"k=1"}, "more than its radius"},
      {{"v_s=2"}, "v_d above v_s"},
      {{"mu=0.3", "mu_static=0.2"}, "below the kinetic"},
      {{"phi0=0"}, "real and positive"}};
  for (const auto& one : cases) {
    const std::string message = refusal_of([&] { return run_of("contact", one.first); });
    INFO(message);
    CHECK(message.find(one.second) != std::string::npos);
  }
}

}  // namespace
}  // namespace slipfit::contact
