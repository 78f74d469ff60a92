add_library(slipfit_calibration STATIC)
slipfit_configure(slipfit_calibration)
target_link_libraries(slipfit_calibration
  PUBLIC slipfit_acquisition slipfit_model
  PRIVATE Ceres::ceres Boost::headers fmt::fmt Threads::Threads)
add_subdirectory(solver)
add_subdirectory(inference)
add_subdirectory(ladder)
add_subdirectory(rigs)
