add_library(slipfit_tracking STATIC)
slipfit_configure(slipfit_tracking)
target_link_libraries(slipfit_tracking
  PUBLIC slipfit_acquisition Eigen3::Eigen
  PRIVATE Ceres::ceres fmt::fmt Threads::Threads)
add_subdirectory(ball)
add_subdirectory(launches)
add_subdirectory(recording)
add_subdirectory(ruler)
add_subdirectory(targets)
