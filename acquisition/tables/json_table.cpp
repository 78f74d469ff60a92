#include "acquisition/tables/json_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace slipfit {
namespace {

using Json = nlohmann::json;

void check_size(std::string_view text) {
  std::size_t depth = 0;
  std::size_t values = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '[' || c == '{') check_limit(++depth, kDeepestNesting, "levels of nesting");
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if (c == ',' || c == '[' || c == '{') check_limit(++values, kMaxCells, "JSON values");
  }
}

const Json& member(const Json& object, const char* name) {
  static const Json none;
  const auto found = object.find(name);
  return found == object.end() ? none : *found;
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

Cell cell_of(const Json& value) {
  return value.is_number() ? number_cell(value.get<double>()) : text_cell(text_of(value));
}

Cell cell_at(const Json& list, std::size_t index) {
  return list.is_array() && index < list.size() ? cell_of(list[index]) : Cell{};
}

// Its times are real ones already; the capture rate matters where they are counted in frames.
void read_kinovea(const Json& root, SheetBuilder& sheets) {
  const Cell rate = cell_of(member(member(root, "metadata"), "captureFramerate"));
  for (const Json& series : member(member(root, "data"), "timeseries")) {
    const Json& points = member(series, "data");
    if (!points.is_object()) continue;
    const std::string name = text_of(member(series, "name"));
    const auto heading = [&](const char* quantity, const char* unit) {
      return text_cell(fmt::format("{} ({})", quantity, text_of(member(series, unit))));
    };
    for (const auto& [point, places] : points.items()) {
      sheets.start_sheet(points.size() > 1 ? fmt::format("{:.200}/{}", name, point) : name);
      if (rate.is_number()) sheets.add_row({text_cell(rate.text + " fps")});
      sheets.add_row(
          {heading("Time", "timeUnit"), heading("X", "dataUnit"), heading("Y", "dataUnit")});
      std::size_t index = 0;
      for (const Json& place : places) {
        sheets.add_row(
            {cell_at(member(series, "time"), index++), cell_at(place, 0), cell_at(place, 1)});
      }
    }
  }
}

// [{"t": 0, "x": 1}, ...] or [[0, 1], ...].
void read_records(const Json& records, SheetBuilder& sheets) {
  std::map<std::string, std::size_t> columns;
  sheets.start_row(1);
  for (const Json& record : records) {
    if (!record.is_object()) continue;
    for (const auto& [name, value] : record.items()) {
      if (columns.try_emplace(name, columns.size()).second) sheets.add(text_cell(name));
    }
  }
  for (const Json& record : records) {
    sheets.add_row({});
    for (auto value = record.begin(); value != record.end(); ++value) {
      if (record.is_object()) {
        sheets.put(columns.at(value.key()), cell_of(*value));
      } else {
        sheets.add(cell_of(*value));
      }
    }
  }
}

// {"t": [0, ...], "x": [1, ...]}.
void read_columns(const Json& object, SheetBuilder& sheets) {
  std::vector<const Json*> columns;
  std::size_t rows = 0;
  sheets.start_row(1);
  for (const auto& [name, column] : object.items()) {
    if (!column.is_array()) continue;
    sheets.add(text_cell(name));
    columns.push_back(&column);
    rows = std::max(rows, column.size());
  }
  check_limit(rows * columns.size(), kMaxCells, "cells");
  for (std::size_t row = 0; row < rows; ++row) {
    sheets.add_row({});
    for (const Json* column : columns) sheets.add(cell_at(*column, row));
  }
}

}  // namespace

std::string read_json_table(std::string_view text, SheetBuilder& sheets) {
  check_size(text);
  Json root;
  try {
    root = Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    refuse_table(fmt::format("the JSON is broken on line {}",
                             std::ranges::count(text.substr(0, error.byte), '\n') + 1),
                 "Export or copy the file again");
  } catch (const Json::out_of_range&) {
    refuse_table("the JSON holds a number that is too large", "Export the file again");
  }
  if (member(member(root, "data"), "timeseries").is_array()) {
    read_kinovea(root, sheets);
    return "Kinovea JSON";
  }
  sheets.start_sheet("");
  if (root.is_array()) {
    read_records(root, sheets);
  } else {
    read_columns(root, sheets);
  }
  return "JSON";
}

}  // namespace slipfit
