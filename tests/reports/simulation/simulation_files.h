#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "acquisition/input_error.h"
#include "acquisition/tables/text.h"
#include "reports/simulation/simulate.h"

namespace slipfit::testing {

inline std::string file_of(const Simulation& simulation, std::string_view name) {
  const auto found = std::ranges::find(simulation.files, name, &OutputFile::name);
  REQUIRE(found != simulation.files.end());
  return found->bytes;
}

// Of a CSV with no quotes.
using Row = std::map<std::string, std::string>;
inline std::vector<Row> rows_of(std::string_view csv) {
  const auto lines = split(trimmed(csv), '\n');
  const auto headings = split(trimmed(lines[0]), ',');
  std::vector<Row> rows(lines.size() - 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto cells = split(trimmed(lines[i + 1]), ',');
    for (std::size_t k = 0; k < cells.size(); ++k) rows[i][std::string(headings.at(k))] = cells[k];
  }
  return rows;
}

template <typename Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no refusal";
}

}  // namespace slipfit::testing
