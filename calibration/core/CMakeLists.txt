target_sources(slipfit_calibration PRIVATE
  compare.cpp
  covariance.cpp
  distributions.cpp
  estimate.cpp
  least_squares.cpp
  noise.cpp
  pooling.cpp
  solver_log.cpp
  verdict.cpp)
