#include <cmath>
#include <ctime>

#include "acquisition/parallel.h"
#include "reports/simulation/basins.h"
#include "tests/reports/simulation/simulation_files.h"
#include "tests/test_files.h"

namespace slipfit {
namespace {

using namespace testing;
using doctest::Approx;

std::vector<Row> example(const std::string& model, const std::string& name) {
  return rows_of(simulate_cases({model}, "examples/" + model + "/" + name + ".csv"));
}

std::string column(const std::vector<Row>& rows, const std::string& name) {
  std::vector<std::string> cells;
  for (const Row& row : rows) cells.push_back(row.at(name));
  return joined(cells, " ");
}

void check_near(const Row& row, const std::string& name, double value, double tolerance = 1e-5) {
  INFO(name);
  CHECK(std::stod(row.at(name)) == Approx(value).epsilon(tolerance));
}

TEST_CASE("each model meets an independent solver's cases") {
  for (const auto& [model, file] :
       {std::pair{"ladder", "ladder"}, {"sleigh", "sleigh"}, {"pendulums", "pendulum"}}) {
    const std::string path = std::string("tests/data/model/") + file + "_cases.csv";
    const std::vector<Row> expected = rows_of(contents_of(path));
    const std::vector<Row> found = rows_of(simulate_cases({model}, path));
    REQUIRE(found.size() == expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const auto& cell : expected[i]) {
        INFO(expected[i].at("id"), ".", cell.first);
        if (found[i].at(cell.first) == cell.second) continue;
        check_near(found[i], cell.first, std::stod(cell.second), 1e-7);
      }
    }
  }
}

TEST_CASE("the sleigh's examples give the paper's results") {
  check_near(example("sleigh", "flat_reactions")[0], "NA_probe", 1.430625);
  CHECK(column(example("sleigh", "lift_off"), "outcome") == "rest rest lift_off_B lift_off_B");
  const auto stagnation = example("sleigh", "stagnation");
  check_near(stagnation[0], "omega_stagnation", 3.187259);
  CHECK(stagnation[1].at("modes") == "S");
  CHECK(stagnation[2].at("modes") == "BS");
  CHECK(!stagnation[3].at("omega_stagnation").empty());
  CHECK(stagnation[4].at("omega_stagnation").empty());
  CHECK(column(example("sleigh", "fig3"), "modes") == "FS FBS FB");
  const auto peaks = example("sleigh", "fig4");
  check_near(peaks[0], "f_max", 2.95631);
  CHECK(peaks[1].at("f_max").empty());
  const auto one_ray = example("sleigh", "fig5b");
  check_near(one_ray[0], "z1", 0.98949);
  CHECK(column(one_ray, "modes") == "FS F");
  const auto two_rays = example("sleigh", "fig5c");
  check_near(two_rays[0], "z2", 5.69573);
  CHECK(column(two_rays, "modes") == "FS F F");
  CHECK(column(example("sleigh", "fig5d"), "modes") == "FS FS");
}

TEST_CASE("the pendulums' and the ladder's examples give the papers' results") {
  CHECK(column(example("pendulums", "fig4"), "class1") == "up down");
  CHECK(column(example("pendulums", "fig6"), "class1") == "rotating");
  const auto pairs = example("pendulums", "fig8");
  CHECK(column(pairs, "class1") + ", " + column(pairs, "class2") == "up down up, down down up");
  check_near(example("pendulums", "stick")[0], "t_release", 2.15685);
  CHECK(column(example("pendulums", "kapitza"), "class1") == "rotating rotating up");
  CHECK(column(example("ladder", "paper_plots"), "outcome") == "lands rests lands");
  for (const char* name : {"scenarios_smooth", "scenarios_rough"}) {
    CHECK(column(example("ladder", name), "outcome") == "lands lands lands lands");
  }
}

TEST_CASE("a simulation writes its table, figures, page and JSON") {
  Rig rig;
  rig.launch.angle_rad.value = 45.0 * kRadiansPerDegree;
  const Simulation run = simulate({"ladder", {"mu=0.3"}, rig, 200.0});
  const auto motion = rows_of(file_of(run, "motion.csv"));
  check_near(motion[37], "N2", 0.335222996151, 1e-8);
  CHECK(motion.back().at("mode") == "slide");
  CHECK(contains(file_of(run, "figures/reactions.svg"), "detachment"));
  CHECK(contains(file_of(run, "simulation.json"), "\"t_detach\": 0.307570668"));
  CHECK(contains(file_of(run, "report.html"), "<svg"));
  CHECK(file_of(simulate({"ladder", {"mu=0.3", "phi0=45deg"}, {}, 200.0}), "motion.csv") ==
        file_of(run, "motion.csv"));
  CHECK(contains(simulate({"ladder", {"mu=0.3"}}).summary, "rests"));
  CHECK(contains(file_of(simulate({"sleigh"}), "figures/phase.svg"), "stagnation region"));
  CHECK(
      contains(simulate({"sleigh", {"h=0.05", "v0=2", "omega0=2"}}).summary, "does not describe"));
}

TEST_CASE("mistyped and impossible settings are refused with a remedy") {
  const auto refusal = [](const std::string& model, const std::vector<std::string>& settings) {
    return refusal_of([&] { return simulate({model, settings}); });
  };
  CHECK(contains(refusal("sliegh", {}), "sleigh"));
  CHECK(contains(refusal("pendulums", {"omega=3"}), "Write Omega"));
  CHECK(contains(refusal("pendulums", {"pivot=vertcal"}), "Write vertical"));
  CHECK(contains(refusal("pendulums", {"kd=1.2"}), "from 0 to 1"));
  CHECK(contains(refusal("pendulums", {"phi1_0=0.1", "phi2_0=0"}), "overlap"));
  CHECK(contains(refusal("ladder", {"phi0=45"}), "45deg"));
  CHECK(contains(refusal("ladder", {"mu=0,2"}), "decimal point"));
  CHECK(contains(refusal("ladder", {"mu=nan"}), "not a number"));
  CHECK(contains(refusal("ladder", {"law=viscous"}), "sigma"));
  CHECK(contains(refusal("ladder", {"L=15mm"}), "overlap"));

  const ScratchFolder folder;
  const auto sweep = [&](std::string_view csv) {
    return refusal_of([&] { return simulate_cases({"sleigh"}, folder.write("cases.csv", csv)); });
  };
  CHECK(contains(sweep("v0,omega_0\n1,2\n"), "Write omega0"));
  CHECK(contains(sweep("v0,k\n1,0.2\n1,-0.2\n"), "line 3"));
}

TEST_CASE("a case's name stays text") {
  const ScratchFolder folder;
  const Simulation run =
      compare_cases({"ladder"}, folder.write("a.csv", "id,mu\n=<b>,0.1\nb,0.2\n"));
  CHECK(contains(file_of(run, "cases.csv"), "'=<b>"));
  CHECK(!contains(file_of(run, "report.html"), "=<b>"));
  CHECK(contains(file_of(run, "figures/angle.svg"), "=&lt;b&gt;"));
}

TEST_CASE("the default basin map is the reference's, cell for cell") {
  std::size_t reported = 0;
  const Simulation map =
      map_basins({.check_robustness = true,
                  .progress = [&](std::size_t done, std::size_t) { reported = done; }});
  CHECK(rows_of(file_of(map, "basins.csv")) ==
        rows_of(contents_of("tests/data/model/pendulum_basin.csv")));
  CHECK(reported == 441);
  CHECK(contains(map.summary, "419 cells"));
}

TEST_CASE("overlapping starts are a class of their own, and any model can be mapped") {
  const Simulation pairs = map_basins(
      {.settings = {"T=5", "pivot=fixed"}, .x_axis = "phi1_0=-1:1:2", .y_axis = "phi2_0=-1:1:2"});
  CHECK(column(rows_of(file_of(pairs, "basins.csv")), "class") ==
        "invalid both_down both_down invalid");
  const Simulation ladder =
      map_basins({.model = "ladder", .x_axis = "phi0=30deg:45deg:2", .y_axis = "mu=0.2:0.3:2"});
  CHECK(column(rows_of(file_of(ladder, "basins.csv")), "outcome") == "lands rests lands lands");
  CHECK(contains(refusal_of([] { return map_basins({.x_axis = "phi0=0:1:99999"}); }), "1001"));
  CHECK(contains(refusal_of([] {
                   return map_basins({.settings = {"balls=2", "r=2"}});
                 }),
                 "too large"));
}

TEST_CASE("benchmark: a basin's cell on one core" * doctest::skip()) {
  set_thread_limit(1);
  const std::clock_t start = std::clock();
  const Simulation map = map_basins({});
  const double cell_ms = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / 441;
  MESSAGE(cell_ms, " ms a cell");
  set_thread_limit(0);
}

}  // namespace
}  // namespace slipfit
