// What the ladder asks of a table.
#pragma once

#include "experiments/ladder/expected_motion.h"

namespace slipfit {

inline TableRequest ladder_table_request(const Rig& rig) {
  return {.options = rig.table,
          .frame_rate_hz = rig.camera.frame_rate_hz,
          .channels = {{"xi", "m"}},
          .along_a_line = true,
          .expected = expected_ladder_motion(rig)};
}

}  // namespace slipfit
