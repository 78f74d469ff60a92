add_library(slipfit_calibration STATIC symbols.cpp)
slipfit_configure(slipfit_calibration)
target_link_libraries(slipfit_calibration
  PUBLIC slipfit_acquisition slipfit_model Ceres::ceres
  PRIVATE Boost::headers fmt::fmt)
add_subdirectory(fit)
add_subdirectory(inference)
add_subdirectory(pooling)
add_subdirectory(solver)
add_subdirectory(validation)
