target_sources(slipfit_tracking PRIVATE
  ball_gauge.cpp
  ball_look.cpp
  camera_drift.cpp
  colour_picture.cpp
  outline_fit.cpp
  path_search.cpp
  rough_ball.cpp
  scene.cpp
  sightings.cpp
  stretch_search.cpp
  track_balls.cpp
  trails.cpp)
