// Finds a model's track among the columns of a table.
#pragma once

#include <optional>
#include <string>

#include "acquisition/tables/read_table.h"
#include "calibration/rigs/measured_track.h"
#include "calibration/rigs/model_definition.h"

namespace slipfit {

struct TrackTableOptions {
  Rig::Table table;               // Its position_column names the first channel.
  std::optional<double> rate_hz;  // The capture rate, which overrides the table's times.
};

// The model's own channels if the table has them, or else the pixels that `track` wrote.
// Throws InputError.
[[nodiscard]] ModelInput track_in_table(const ModelDefinition& model, const NamedColumns& table,
                                        const std::string& source,
                                        const TrackTableOptions& options);

}  // namespace slipfit
