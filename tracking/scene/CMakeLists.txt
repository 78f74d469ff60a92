target_sources(slipfit_tracking PRIVATE
  calibration_file.cpp
  camera.cpp
  camera_fit.cpp
  camera_priors.cpp
  line_scale.cpp
  ruler_map.cpp
  ruler_points.cpp
  tick_pattern.cpp
  tick_seed.cpp)
