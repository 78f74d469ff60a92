target_sources(slipfit_tracking PRIVATE
  background.cpp
  calibration_file.cpp
  camera.cpp
  camera_fit.cpp
  camera_priors.cpp
  groove_scale.cpp
  landmarks.cpp
  ruler_map.cpp
  ruler_points.cpp
  sway.cpp
  tick_pattern.cpp
  tick_seed.cpp
  travel_line.cpp)
