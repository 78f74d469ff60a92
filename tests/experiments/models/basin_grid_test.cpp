#include "experiments/simulation/basin_grid.h"

#include "acquisition/tables/read_table.h"
#include "base/text.h"
#include "tests/experiments/models/models.h"

namespace slipfit {
namespace {

using namespace testing;

std::string classes_of(const BasinGrid& grid) {
  Words names;
  for (const BasinGrid::Cell& cell : grid.cells) names.push_back(grid.classes[cell.kind].name);
  return joined(names, " ");
}

TEST_CASE("the default basin map is the reference's, cell for cell") {
  double reported = 0.0;
  const BasinGrid grid =
      basin_grid(find_experiment("pendulums"),
                 {.check_robustness = true, .progress = [&](double share) { reported = share; }});
  const auto expected = read_named_columns("tests/data/model/pendulum_basin.csv").columns;
  CHECK(classes_of(grid) == joined(expected[2].text, " "));
  for (std::size_t i = 0; i < grid.cells.size(); ++i) {
    CHECK(grid.x.at(i / 21) == doctest::Approx(*expected[0].numbers[i]));
    CHECK(grid.y.at(i % 21) == doctest::Approx(*expected[1].numbers[i]));
    CHECK(std::get<double>(grid.cells[i].outputs.at("half_turns")) == *expected[3].numbers[i]);
    CHECK(grid.cells[i].robust.value());
  }
  CHECK(reported == 1.0);
}

TEST_CASE("overlapping starts are a class of their own, and any model can be mapped") {
  CHECK(classes_of(basin_grid(find_experiment("pendulums"), {.assignments = {"T=5", "pivot=fixed"},
                                                             .x_axis = "phi1_0=-1:1:2",
                                                             .y_axis = "phi2_0=-1:1:2"})) ==
        "invalid both_down both_down invalid");
  CHECK(classes_of(basin_grid(find_experiment("ladder"),
                              {.x_axis = "phi0=30deg:45deg:2", .y_axis = "mu=0.2:0.3:2"})) ==
        "lands rests lands lands");
}

TEST_CASE("a map that cannot be made is refused") {
  const auto refusal = [](const BasinRequest& request) {
    return refusal_of([&] { return basin_grid(find_experiment("pendulums"), request); });
  };
  CHECK(contains(refusal({.x_axis = "phi0=0:1:99999"}), "1001"));
  CHECK(contains(refusal({.x_axis = "phi0=0:1"}), "FROM:TO:COUNT"));
  CHECK(contains(refusal({.x_axis = "rate1_0=0:1:2"}), "both axes"));
  CHECK(contains(refusal({.assignments = {"balls=2", "r=2"}}), "too large"));
}

}  // namespace
}  // namespace slipfit
