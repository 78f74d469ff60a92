target_sources(slipfit_calibration PRIVATE
  covariance.cpp
  distributions.cpp
  estimate.cpp
  least_squares.cpp
  noise.cpp
  pooling.cpp
  solver_log.cpp
  verdict.cpp)
