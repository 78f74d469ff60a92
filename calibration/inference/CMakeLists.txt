target_sources(slipfit_calibration PRIVATE
  compare.cpp distributions.cpp estimate.cpp noise.cpp pooling.cpp verdict.cpp)
