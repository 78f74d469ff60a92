// From the pixels of balls and markers to angles and poses. The camera faces the plane of motion,
// and the picture's y, which runs down, is turned to run up.
#pragma once

#include "calibration/rigs/fit/measured_track.h"

namespace slipfit {

// phi1 and phi2 of one or two balls that swing about a pivot that stands still, found as the centre
// of their arcs. Throws InputError if the arcs show no centre.
[[nodiscard]] MeasuredTrack angles_from_arcs(const PixelTracks& balls);

// The same, for a pivot that moves and was followed as the last of the points.
[[nodiscard]] MeasuredTrack angles_about_last_point(const PixelTracks& balls);

// The median distance between two markers. Throws InputError if they are never seen apart.
[[nodiscard]] double marker_distance_px(const PixelTracks& markers);

// x, y and phi of a body with a front and a rear marker on its centre line, seen from above. The
// front one is `front_ahead_m` ahead of the point whose position is wanted.
[[nodiscard]] MeasuredTrack pose_from_markers(const PixelTracks& markers, double metres_per_px,
                                              double front_ahead_m);

}  // namespace slipfit
