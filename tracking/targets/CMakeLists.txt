target_sources(slipfit_tracking PRIVATE
  ball_appearance.cpp
  ball_refiner.cpp
  camera_drift.cpp
  chunk_search.cpp
  colour_picture.cpp
  detections.cpp
  outline_fit.cpp
  path_search.cpp
  rough_ball.cpp
  scene.cpp
  track_bodies.cpp
  tracklets.cpp)
