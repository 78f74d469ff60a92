target_sources(slipfit_tracking PRIVATE
  background.cpp
  camera_drift.cpp
  landmark_motion.cpp
  landmarks.cpp
  patch_follower.cpp)
