target_sources(slipfit_reports PRIVATE comparison.cpp)
