target_sources(slipfit_calibration PRIVATE covariance.cpp least_squares.cpp solver_log.cpp)
