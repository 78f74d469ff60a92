// Works out a basin map.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "calibration/rigs/model_definition.h"
#include "reports/simulation/basins.h"

namespace slipfit {

// The class of a cell that the model refuses, such as a start with overlapping balls.
inline constexpr std::string_view kInvalidClass = "invalid";

struct BasinAxis {
  std::string name;  // As the user wrote it.
  std::size_t symbol = 0;
  double from = 0.0;
  double to = 0.0;
  std::size_t count = 0;

  [[nodiscard]] double at(std::size_t i) const;
};

struct BasinGrid {
  struct Cell {
    Outputs outputs;
    std::size_t kind = 0;  // Index into `classes`.
    bool robust = false;
  };
  struct Class {
    std::string name;
    std::size_t cells = 0;
  };
  Settings settings;  // Completed, of the first valid cell.
  BasinAxis x;
  BasinAxis y;
  std::vector<Cell> cells;     // y runs fastest.
  std::vector<Class> classes;  // By name, with kInvalidClass last.

  [[nodiscard]] const Cell& at(std::size_t i, std::size_t j) const {
    return cells[i * y.count + j];
  }
  [[nodiscard]] double share(const Class& one) const {
    return static_cast<double>(one.cells) / static_cast<double>(cells.size());
  }
};

[[nodiscard]] BasinGrid basin_grid(const ModelDefinition& model, const BasinRequest& request);

}  // namespace slipfit
