add_library(slipfit_tracking STATIC)
slipfit_configure(slipfit_tracking)
target_link_libraries(slipfit_tracking
  PUBLIC slipfit_acquisition Eigen3::Eigen
  PRIVATE Ceres::ceres fmt::fmt Threads::Threads)
add_subdirectory(image)
add_subdirectory(leds)
add_subdirectory(mirror_ball)
add_subdirectory(recording)
add_subdirectory(scene)
add_subdirectory(segmentation)
add_subdirectory(stabilization)
add_subdirectory(targets)
