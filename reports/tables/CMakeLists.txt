target_sources(slipfit_reports PRIVATE csv.cpp)
